"""Work that one upload holds twice. It counts once, and a remark says so."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence

from postedit.core.projects.segments import File
from postedit.core.projects.units import Unit
from postedit.formats.remarks import remark_on


def named_apart(file: File, roles: Mapping[str, str]) -> bool:
    """Whether the file's name says whose or what it is, so that it may rightly equal another."""
    return file.name in roles or roles.get("file") in ("system", "translator", "document")


class Repeats:
    """Is shown the files of one upload in turn."""

    def __init__(self) -> None:
        self._files: dict[Hashable, str] = {}
        self._units: dict[Hashable, str] = {}

    def is_copy(self, file: File) -> bool:
        return self.is_copied_set([("", file)])

    def is_copied_set(self, files: Sequence[tuple[str, File]]) -> bool:
        """Takes files that belong together, each with its role."""
        content = tuple(sorted((role, _digest(file)) for role, file in files))
        names = " + ".join(file.name for _, file in files)
        if content in self._files:
            remark_on(f"{names} was skipped: it is the same as {self._files[content]}.")
            return True
        self._files[content] = names
        return False

    def new_work(self, file: File, units: Sequence[Unit]) -> list[Unit]:
        """Without what an earlier file holds, as when a log was saved halfway and again at the end."""
        keys = list(map(_identity, units))
        earlier = [self._units[key] for key in keys if key in self._units]
        if earlier:
            remark_on(
                f"{file.name}: {len(earlier):,} of its {len(units):,} units are also in {earlier[0]}, and "
                "are counted only once."
            )
        new = [unit for unit, key in zip(units, keys, strict=True) if key not in self._units]
        self._units |= {key: file.name for key in keys if key and key not in self._units}
        return new


def _digest(file: File) -> bytes:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.digest()


def _identity(unit: Unit) -> Hashable:
    """None where two people could have done the same by chance."""
    work = (unit.translator, unit.segment_id, unit.system, unit.source, unit.post_edit)
    moments = tuple((event.ms, event.kind) for visit in unit.visits for event in visit.events)
    recorded = tuple(visit.recorded and visit.recorded.time_ms for visit in unit.visits)
    if any(ms for ms, _ in moments):
        return (*work, hash(moments), recorded)
    return (*work, unit.document, recorded, tuple(unit.answers.items())) if unit.translator else None
