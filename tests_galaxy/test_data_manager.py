"""The data manager's sources that a tool test cannot reach, from a web server on loopback."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from bioblend import ConnectionError as Refused

from local_galaxy.services import HOST
from tests_galaxy.support import DATA


@pytest.fixture
def site():
    with ThreadingHTTPServer((HOST, 0), partial(SimpleHTTPRequestHandler, directory=DATA)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://{HOST}:{server.server_port}"
        server.shutdown()


def install(history, value, title="A panel", **source):
    fields = {f"entry|source|{name}": text for name, text in source.items()}
    return history.run("data_manager_tps", {"title": title, "entry|value": value, **fields})


def names(history):
    return {value: name for value, name, _ in history.api.tool_data.show_data_table("tps_panels")["fields"]}


def test_download_is_installed_only_with_its_checksum(history, site):
    source = {"kind": "url", "url": f"{site}/panel.npz"}
    assert "SHA-256" in install(history, "downloaded", **source, sha256="0" * 64).stderr
    assert "downloaded" not in names(history)

    checksum = hashlib.sha256((DATA / "panel.npz").read_bytes()).hexdigest()
    title = """Ötzi's "panel"; $HOME"""
    assert install(history, "downloaded", title, **source, sha256=checksum).ok
    assert names(history)["downloaded"] == title


def test_id_cannot_replace_a_panel_or_leave_its_folder(history):
    for value, message in (("test", "This ID is taken"), ("../elsewhere", "Use letters")):
        with pytest.raises(Refused, match=message):
            install(history, value, kind="path", path=str(DATA / "panel.npz"))


def test_published_panel_is_not_installed_from_a_mirror_that_lacks_it(history, site):
    # Galaxy ignores a field that the form lacks, and the job would then go to GitHub.
    form = history.api.tools.show_tool("data_manager_tps", io_details=True)
    assert "'name': 'mirror'" in str(form["inputs"])
    job = install(history, "eurasia", kind="eurasia", mirror=site)
    assert site in job.stderr
    assert "404" in job.stderr
    assert "eurasia" not in names(history)
