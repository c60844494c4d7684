import re

import pytest

from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import open_report


def test_a_long_note_stays_on_the_page(tmp_path):
    note = "Sites are split between folds, so these figures flatter what a new site would get. " * 3
    with open_report(tmp_path / "r.pdf", note) as report, report.page("Title", "Caption") as figure:
        (footer,) = (text for text in figure.texts if "Caption" in text.get_text())
        assert footer.get_window_extent().x1 < figure.bbox.x1
        assert " ".join(footer.get_text().split()).endswith(note.strip())


def write(path, label="ID", heights=(0.3, 1.0)):
    with open_report(path, "A note.") as report:
        for height in heights:
            with report.page("Title", height=height) as figure:
                figure.subplots().set_yticks([0], [f"{shorten(label)}: 4,500 BP"])
        report.text("Words", [f"Line {number}" for number in range(100)])
    return path


def test_every_page_of_a_pdf_is_a4(tmp_path):
    boxes = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", write(tmp_path / "r.dat").read_bytes())
    assert [(round(float(width)), round(float(height))) for width, height in boxes] == [(595, 842)] * 4


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("PNG", b"\x89PNG")])
def test_the_name_chooses_the_format_and_each_figure_gets_a_file(tmp_path, suffix, start):
    first = write(tmp_path / f"r.{suffix}").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {f"r.{suffix}", f"r.page2.{suffix}"}
    assert all(path.read_bytes().startswith(start) for path in tmp_path.iterdir())
    assert write(tmp_path / f"r.{suffix}", heights=[0.3]).read_bytes() == first


def test_a_failure_leaves_no_figure(tmp_path):
    with pytest.raises(ValueError, match="positive"):
        write(tmp_path / "r.svg", heights=[0.3, -1])
    assert not list(tmp_path.iterdir())


def test_a_character_without_a_font_is_given_by_number_and_explained(tmp_path):
    svg = write(tmp_path / "r.svg", "\U00013000-1", [0.3]).read_text()
    assert "‹U+13000›-1: 4,500 BP" in svg
    assert "no installed font" in svg
    assert "no installed font" not in write(tmp_path / "r.svg", "Ötzi", [0.3]).read_text()


def test_arabic_does_not_reorder_its_line():
    assert shorten("قبر") in ("\u202aقبر\u202c", "‹U+0642›‹U+0628›‹U+0631›")


def test_a_label_keeps_its_ends_and_its_length_even_in_codes():
    assert shorten("abcdefghij", 10) == "abcdefghij"
    assert shorten("abcdefghijk", 6) == "abc…jk"
    label = shorten("\U00013000" * 25 + "-7", 26)
    assert len(label) <= 52
    assert label.endswith("-7")
