import hashlib

import pytest

from tests.io.loopback import serving
from tps_galaxy.errors import InputError
from tps_galaxy.io import download as module
from tps_galaxy.io.download import download

CONTENT = b"hello\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
GIT_BLOB = "ce013625030ba8dba906f756967f9e9ca394464a"  # As `git hash-object` prints it.


@pytest.fixture
def server(monkeypatch):
    with serving({"file": CONTENT, "other": b"other\n"}, monkeypatch) as server:
        yield server


@pytest.mark.parametrize("checksum", [{"sha256": SHA256.upper()}, {"git_blob": GIT_BLOB}])
def test_a_file_is_fetched_once_unless_its_copy_is_damaged(server, tmp_path, checksum):
    target = tmp_path / "cache" / "file"
    download(f"{server.url}/file", target, **checksum)
    download(f"{server.url}/file", target, **checksum)
    assert len(server.requests) == 1
    target.write_bytes(b"damaged")
    download(f"{server.url}/file", target, **checksum)
    assert (target.read_bytes(), list(target.parent.iterdir())) == (CONTENT, [target])


@pytest.mark.parametrize(
    ("name", "cut_at", "limit", "cause"),
    [
        ("absent", None, 99, "404"),
        ("other", None, 99, f"not {SHA256}"),
        ("file", 3, 99, "ended after 3 of 6 bytes"),
        ("file", None, 5, "larger than the limit"),
    ],
)
def test_a_failure_leaves_nothing_behind(server, tmp_path, monkeypatch, name, cut_at, limit, cause):
    server.cut_at = cut_at
    monkeypatch.setattr(module, "MOST_BYTES", limit)
    with pytest.raises(InputError, match=cause):
        download(f"{server.url}/{name}", tmp_path / "new" / "cache" / "file", sha256=SHA256)
    assert not list(tmp_path.iterdir())


def test_only_web_addresses_with_a_hash_are_fetched(server, tmp_path):
    (local := tmp_path / "local").write_bytes(CONTENT)
    with pytest.raises(InputError, match="must start with http"):
        download(local.as_uri(), tmp_path / "file", sha256=SHA256)
    with pytest.raises(InputError, match="needs a SHA-256"):
        download(f"{server.url}/file", tmp_path / "file")
    assert not server.requests
