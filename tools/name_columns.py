"""Tell Galaxy the column titles of each table in out/, many of which depend on the data."""

import json
from pathlib import Path


def titles(table: Path) -> list[str]:
    with table.open(encoding="utf-8") as lines:
        return lines.readline().rstrip("\n").split("\t")


# out/dates.tsv is the output "dates", and out/prepared.qc.tsv is "prepared_qc".
outputs = {
    table.stem.replace(".", "_"): {"metadata": {"column_names": titles(table)}}
    for table in Path("out").glob("*.tsv")
}
Path("galaxy.json").write_text(json.dumps(outputs))
