"""Zip files, among them xlsx and docx: unpacked within the limits, and packed as a stream."""

import copy
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath

from postedit.core.errors import InputError, LimitError
from postedit.core.projects.segments import File, StreamedFile, joined
from postedit.formats.io import limits
from postedit.formats.io.spool import Spool

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, ValueError)


@contextmanager
def opened(file: File) -> Iterator[zipfile.ZipFile]:
    """The zip, once the sizes that it declares are within the limits. Read it with `chunks` or `member`."""
    if not file.size:
        raise InputError("it is empty", file=file.name)
    try:
        with zipfile.ZipFile(file.open()) as archive:
            _check(file, archive.infolist())
            yield archive
    except InputError:
        raise
    except _DAMAGED as error:
        raise InputError(
            f"the file is damaged, has a password, or is not what its extension says ({error})",
            file=file.name,
        ) from None


def _check(file: File, members: list[zipfile.ZipInfo]) -> None:
    if len(members) > limits.MAX_ZIP_MEMBERS:
        raise LimitError(
            f"it contains more than {limits.MAX_ZIP_MEMBERS:,} files, which is the limit", file=file.name
        )
    limits.check_unpacked(file.name, sum(info.file_size for info in members), file.size)
    for info in members:
        if info.flag_bits & 1:
            raise InputError("the zip has a password; pack it without one", file=file.name)
        # Python unpacks the other methods with no bound on the output of one step.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the zip must be packed with Deflate, the usual method", file=file.name)


def chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes. One that is longer than it declares is refused, not cut."""
    longer = copy.copy(info)
    longer.file_size += 1
    size = 0
    with archive.open(longer) as stream:
        while chunk := stream.read(limits.MEGABYTE):
            size += len(chunk)
            yield chunk
    if size != info.file_size:
        raise zipfile.BadZipFile(f"{info.filename} is not of the size that it declares")


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.NameToInfo:
        raise zipfile.BadZipFile(f"it has no part {name}")
    return joined(chunks(archive, archive.getinfo(name)))


def unpack(file: File) -> list[File]:
    """The files in a zip, by their paths, without those that operating systems leave behind."""
    files = []
    with opened(file) as archive:
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            path = PurePosixPath(safe_path(info.filename))
            is_system_file = path.name.startswith((".", "~$")) or path.name.lower() in (
                "thumbs.db",
                "desktop.ini",
            )
            if not (info.filename.endswith("/") or is_system_file or "__MACOSX" in path.parts):
                limits.check_file_size(f"{file.name}, {path}", info.file_size)
                files.append(File(str(path), joined(chunks(archive, info))))
    if not files:
        raise InputError("the zip contains no files", file=file.name)
    return files


def with_members(file: File, replacements: Mapping[str, bytes | None]) -> File:
    """The same zip, with other bytes for some of its members; None leaves one out."""
    if not replacements:
        return file
    output = io.BytesIO()
    with opened(file) as archive, zipfile.ZipFile(output, "w") as packed:
        for info in archive.infolist():
            name = info.filename
            if (data := replacements[name] if name in replacements else member(archive, name)) is not None:
                packed.writestr(zipfile.ZipInfo(name), data, info.compress_type)
    return File(file.name, output.getvalue())


def safe_path(name: str) -> str:
    """A relative path that stays inside the folder into which it is unpacked."""
    parts = name.replace("\\", "/").replace(":", "_").split("/")
    return "/".join(part for part in parts if part.strip(". ")) or "file"


class UniqueNames:
    """Gives each name once: a second `a.csv` becomes `a (2).csv`, in whatever letter case."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, name: str) -> str:
        suffix = PurePosixPath(name).suffix
        unique = name
        while unique.casefold() in self._uses:
            self._uses[name.casefold()] += 1
            unique = f"{name.removesuffix(suffix)} ({self._uses[name.casefold()]}){suffix}"
        self._uses[unique.casefold()] = 1
        return unique


def write_zip(files: Iterable[File]) -> Iterator[bytes]:
    """A zip, made one file at a time, or a piece at a time where a file is streamed. Names are made safe and unique."""
    spool, names = Spool(), UniqueNames()
    with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for file in files:
            name = names.take(safe_path(file.name))
            if isinstance(file, StreamedFile):
                with archive.open(name, "w", force_zip64=True) as member:
                    for chunk in file.chunks():
                        member.write(chunk)
                        yield spool.drain()
            else:
                archive.writestr(name, file.data)
            yield spool.drain()
    yield spool.drain()
