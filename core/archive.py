"""The files of a folder or a zip, without the clutter that operating systems add."""

import errno
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from core.errors import UserError

MAX_FILES = 50_000
MAX_FILE_BYTES = 16 * 2**30
MAX_UNPACKED_BYTES = 32 * 2**30
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    """Inside the folder or zip."""
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()


def is_clutter(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in path.parts)


@contextmanager
def open_files(source: Path, name: str | None = None) -> Iterator[list[File]]:
    """List a folder or a zip. `name` is what the user calls it, if that is not the file's name."""
    name = name or source.name
    if source.is_dir():
        paths = islice((path for path in source.rglob("*") if path.is_file()), MAX_FILES + 1)
        inside = ((PurePosixPath(path.relative_to(source).as_posix()), path) for path in paths)
        yield _checked(name, [File(at, path.stat().st_size, partial(_open, path)) for at, path in inside])
        return
    if not source.exists():
        raise UserError(f"{name} does not exist.")
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UserError(f"{name} is not a zip file, or it is damaged. Zip the folder again.") from error
    with archive:
        entries = ((entry.filename.replace("\\", "/"), entry) for entry in archive.infolist())
        files = [
            File(PurePosixPath(path), entry.file_size, partial(_unzip, archive, entry, name))
            for path, entry in entries
            if not path.endswith("/")
        ]
        yield _checked(name, files)


def _checked(name: str, files: list[File]) -> list[File]:
    if len(files) > MAX_FILES:
        raise UserError(f"{name} holds more than {MAX_FILES:,} files.")
    if sum(file.size for file in files) > MAX_UNPACKED_BYTES:
        raise UserError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GB.")
    for file in files:
        if file.size > MAX_FILE_BYTES:
            raise UserError(f"{file.path} in {name} is larger than {MAX_FILE_BYTES // 2**30} GB.")
    return [file for file in files if not is_clutter(file.path)]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


@contextmanager
def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
    if entry.flag_bits & 1:
        raise UserError(f"{entry.filename} in {name} is encrypted. Zip the folder again with no password.")
    try:
        with archive.open(entry) as stream:
            yield stream
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise UserError(f"{entry.filename} in {name} is damaged. Zip the folder again.") from error
