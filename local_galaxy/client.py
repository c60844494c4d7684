"""Uploading files to a Galaxy, running a tool and reading its results."""

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bioblend.galaxy import GalaxyInstance
from bioblend.util import FileStream

# How a tool's input names a dataset: {"src": "hda", "id": ...}.
Dataset = dict[str, str]

_WAIT_SECONDS = 900


@dataclass(frozen=True)
class Job:
    """A job that has ended. `seconds` runs from pressing Run to the result."""

    ok: bool
    outputs: dict[str, Dataset]
    command: str
    stdout: str
    stderr: str
    seconds: float


class Galaxy:
    def __init__(self, url: str, key: str) -> None:
        self.url = url
        self.key = key
        self.api = GalaxyInstance(url, key=key)

    def new_history(self, name: str) -> "History":
        return History(self.api, self.api.histories.create_history(name)["id"])


@dataclass(frozen=True)
class History:
    api: GalaxyInstance
    id: str

    def upload(self, path: Path, *, name: str | None = None, datatype: str = "auto") -> Dataset:
        """Upload a file byte for byte. As datatype pbed, a .bed takes its .bim and .fam along."""
        # Galaxy takes the parts of a pbed by position.
        parts = [path.with_suffix(end) for end in (".bim", ".bed", ".fam")] if datatype == "pbed" else [path]
        item = {"src": "files", "to_posix_lines": False}
        content = {"src": "composite", "composite": {"items": [item] * 3}} if datatype == "pbed" else item
        element = {**content, "name": name or path.name, "ext": datatype}
        request: dict[str, Any] = {
            "history_id": self.id,
            "targets": [{"destination": {"type": "hdas"}, "elements": [element]}],
        }
        with ExitStack() as opened:
            for number, part in enumerate(parts):
                request[f"files_{number}|file_data"] = FileStream(
                    part.name, opened.enter_context(part.open("rb"))
                )
            answer = self.api.make_post_request(f"{self.api.url}/tools/fetch", request, files_attached=True)
        dataset = self._finish(answer, time.monotonic()).outputs["output0"]
        self.api.datasets.wait_for_dataset(dataset["id"], maxwait=_WAIT_SECONDS, interval=0.2)
        return dataset

    def run(self, tool_id: str, inputs: Mapping[str, Any]) -> Job:
        """Run a tool to its end. A nested input is named as in 'genotypes|dataset'."""
        started = time.monotonic()
        return self._finish(self.api.tools.run_tool(self.id, tool_id, dict(inputs)), started)

    def read(self, dataset: Dataset) -> bytes:
        return self.api.datasets.download_dataset(dataset["id"])

    def _finish(self, answer: Mapping[str, Any], started: float) -> Job:
        job_id = answer["jobs"][0]["id"]
        self.api.jobs.wait_for_job(job_id, maxwait=_WAIT_SECONDS, interval=0.2, check=False)
        seconds = time.monotonic() - started
        job = self.api.jobs.show_job(job_id, full_details=True)
        outputs = {output["output_name"]: {"src": "hda", "id": output["id"]} for output in answer["outputs"]}
        return Job(job["state"] == "ok", outputs, job["command_line"], job["stdout"], job["stderr"], seconds)
