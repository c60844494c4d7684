"""Downloads that wait when the server asks, resume where they broke off, and are checked against a hash."""

import hashlib
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import requests
import urllib3

from tps_galaxy.errors import InputError, log
from tps_galaxy.io.output import FilePath
from tps_galaxy.version import __version__
from tps_galaxy.work import track

HASH_NAMES = {
    "md5": "MD5",
    "sha1": "SHA-1",
    "sha256": "SHA-256",
    "sha512": "SHA-512",
    "git_blob": "git blob hash",
}
MOST_UNLISTED_BYTES = 4_000_000_000
_TIMEOUT_SECONDS, _LONGEST_WAIT_SECONDS = 60, 900
_RETRIES = 5
# Harvard Dataverse is known to refuse Python's own User-Agent. Byte ranges count uncompressed bytes.
_HEADERS = {"User-Agent": f"tps-galaxy/{__version__}", "Accept-Encoding": "identity"}


class _AnnouncedRetry(urllib3.Retry):
    def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
        if response is not None:
            seconds = self.get_retry_after(response) or self.get_backoff_time()
            if seconds > _LONGEST_WAIT_SECONDS:
                raise requests.RequestException(
                    f"the server asks to try again in {seconds / 60:,.0f} minutes"
                )
            log.info(f"The server is busy ({response.status}); trying again in {seconds:.0f} s")
        super().sleep(response)


@contextmanager
def get(url: str, headers: Mapping[str, str] = {}) -> Iterator[requests.Response]:
    """The server's answer, after redirects and retries, with its body still to be read."""
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"{url!r}: an address must start with http:// or https://")
    busy = (429, 500, 502, 503, 504)
    retry = _AnnouncedRetry(
        _RETRIES, connect=2, status_forcelist=busy, backoff_factor=1, raise_on_status=False
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        try:
            with session.get(
                url, headers={**_HEADERS, **headers}, stream=True, timeout=_TIMEOUT_SECONDS
            ) as answer:
                if not answer.ok and answer.status_code != requests.codes.range_not_satisfiable:
                    raise requests.RequestException(_refusal(answer))
                yield answer
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise InputError(f"{url}: could not be downloaded: {_root_cause(error)}") from error


def _refusal(answer: requests.Response) -> str:
    status = f"the server answers {answer.status_code} {answer.reason}"
    if answer.status_code == requests.codes.too_many_requests:
        return (
            f"{status}; try again in an hour"  # Dataverse's limits are by the hour, and it does not say so.
        )
    with suppress(ValueError, LookupError, TypeError):
        return f"{status}: {answer.json()['message']}"
    return status


def _root_cause(error: BaseException) -> str:
    if cause := error.__cause__ or error.__context__:
        return _root_cause(cause)
    return " ".join(str(error).split())[:200]


def require_space(folder: Path, sizes: Mapping[str, int]) -> None:
    """Refuse at once if files of these names and sizes, less what has arrived of them, will not fit."""
    folder.mkdir(parents=True, exist_ok=True)
    held = {path.name: path.stat().st_size for path in folder.iterdir()}
    needed = sum(
        size - held.get(f"{name}.partial", 0) for name, size in sizes.items() if held.get(name) != size
    )
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"{folder}: not enough disk space: the download needs {needed / 1e9:,.1f} GB, and "
            f"{free / 1e9:,.1f} GB are free; choose another folder with --cache"
        )


def download(url: str, target: FilePath, *, size: int | None = None, **checksum: str | None) -> None:
    """Fetch `url` as `target`, unless a file with the right hash is there already.

    `checksum` is one keyword of `HASH_NAMES`, such as `sha256=`. What arrives is kept as TARGET.partial until
    it is whole, and a later call goes on from there.
    """
    target = Path(target)
    kind, expected = next(
        ((kind, value.strip().lower()) for kind, value in checksum.items() if value), ("", "")
    )
    if not expected:
        raise InputError(f"{url}: a download needs a SHA-256 to check it against")
    if target.is_file() and file_hash(target, kind) == expected:
        return
    log.info(f"Downloading {target.name}" + (f" ({size / 1e6:,.0f} MB)" if size and size > 1e6 else ""))
    partial = target.with_name(f"{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("ab") as file:
            inherited = file.tell()
            _complete(url, file, size)
    except (InputError, OSError) as error:
        kept = partial.stat().st_size if partial.exists() else 0
        if not kept:
            partial.unlink(missing_ok=True)
        advice = f"; run this again to go on from byte {kept:,}" if kept else ""
        raise InputError(f"{target.name}: {getattr(error, 'strerror', error)}{advice}") from error
    if (found := file_hash(partial, kind)) == expected:
        partial.replace(target)
        return
    partial.unlink()
    if not inherited:
        raise InputError(
            f"{target.name}: wrong checksum: its {HASH_NAMES[kind]} is {found}, not {expected}. "
            "It was damaged, or is another file"
        )
    download(url, target, size=size, **checksum)  # The earlier part may have been of another file.


def _complete(url: str, file: BinaryIO, size: int | None) -> None:
    """Ask for the rest of the file, for as long as that brings more of it."""
    furthest, failures = file.tell(), 0
    while file.tell() != size and not _append_rest(url, file, size):
        failures = 0 if file.tell() > furthest else failures + 1
        furthest = max(furthest, file.tell())
        if failures >= _RETRIES:
            raise InputError(f"{url}: could not be downloaded: the connection keeps breaking")
        log.info(f"The connection broke after {file.tell():,} bytes; resuming")


def _append_rest(url: str, file: BinaryIO, size: int | None) -> bool:
    """Whether the end was reached. Each request starts at `url`, since a redirect's address expires."""
    with get(url, {"Range": f"bytes={file.tell()}-"} if file.tell() else {}) as answer:
        if not answer.ok:  # There is nothing beyond what we have.
            return True
        start = re.match(r"bytes (\d+)-", answer.headers.get("Content-Range", ""))
        if file.tell() and not start and "html" in answer.headers.get("Content-Type", ""):
            raise InputError(f"{url}: the server sent a web page in place of the file")
        file.truncate(file.seek(min(file.tell(), int(start[1])) if start else 0))
        pieces = iter(lambda: answer.raw.read1(1 << 20, decode_content=True), b"")
        try:
            for piece in track(pieces, "Downloading", answer.raw.length_remaining or 0, weigh=len):
                if file.tell() + len(piece) > (size or MOST_UNLISTED_BYTES):
                    file.truncate(0)
                    raise InputError(
                        f"{url}: it is larger than the {size or MOST_UNLISTED_BYTES:,} bytes expected"
                    )
                file.write(piece)
        except urllib3.exceptions.HTTPError:
            return False
        return "Content-Length" in answer.headers or size in (None, file.tell())


def file_hash(path: Path, kind: str) -> str:
    """The file's hash of a kind in `HASH_NAMES`."""
    name, start = ("sha1", b"blob %d\0" % path.stat().st_size) if kind == "git_blob" else (kind, b"")
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(name, start, usedforsecurity=False)).hexdigest()
