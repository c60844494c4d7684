"""Small made-up tables for the tests of the table readers."""

import openpyxl
import pytest

from tps_galaxy.errors import InputError


def text_file(folder, content):
    """Named as Galaxy names it. In text, a bar stands for a tab."""
    path = folder / "dataset_1.dat"
    path.write_bytes(content if isinstance(content, bytes) else content.replace("|", "\t").encode())
    return path


def workbook_file(folder, merge=None, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    workbook.save(folder / "dataset_1.dat")
    return folder / "dataset_1.dat"


def refusal(read, path, **keywords):
    """The reader's message, which must be one line that starts with the file."""
    with pytest.raises(InputError) as caught:
        read(path, **keywords)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    return message
