"""Finished work in bilingual files, which may come as two versions: before and after post-editing."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from postedit.core.errors import InputError
from postedit.core.log.events import Recorded, Visit
from postedit.core.projects.segments import DEFAULT_SYSTEM, FROM_SCRATCH
from postedit.core.projects.units import Status, Unit
from postedit.core.text.tags import without_tags
from postedit.formats.hints import Hints
from postedit.formats.text.markers import has_text

_BEFORE = frozenset({"before", "mt", "raw", "pre", "pretranslated", "draft", "original"})
_AFTER = frozenset({"after", "pe", "post", "postedited", "edited", "final", "done"})


@dataclass(frozen=True, slots=True)
class Version:
    name: str
    units: Sequence[Unit]

    @property
    def stands_alone(self) -> bool:
        """Whether the file itself shows how the work was done."""
        return any(unit.mt is not None or unit.visits for unit in self.units)

    @property
    def sources(self) -> bytes:
        """Equal for versions that have the same sources in the same order."""
        digest = hashlib.sha256()
        for unit in self.units:
            digest.update(f"{_plain(unit.source)}\n".encode(errors="replace"))
        return digest.digest()


def timed_visit(tool: str, time_ms: int) -> Visit:
    """A visit of which only the length is known."""
    return Visit((), tool=tool, recorded=Recorded(time_ms), logs_keys=False, logs_edits=False)


def bilingual_unit(
    document: str, segment_id: str, position: int, source: str, target: str, confirmed: bool | None
) -> Unit:
    """A segment as a bilingual file has it, with no MT yet. In a file with no states, a text is confirmed."""
    translated = has_text(target)
    status: Status = "pending" if not translated else "open" if confirmed is False else "confirmed"
    text = target if translated else None
    return Unit(document, segment_id, "", FROM_SCRATCH, "translate", position, status, source, None, text)


def _plain(text: str | None) -> str:
    return " ".join(without_tags(text or "").split())


def finished_work(versions: Sequence[Version], hints: Hints) -> Iterator[Unit]:
    """The work in bilingual files: each alone where it keeps its MT, or else with its earlier version."""
    role = {id(version): hints.roles.get(version.name, "") for version in versions}
    named_before = [version for version in versions if role[id(version)] == "mt"]
    loose: dict[bytes, list[Version]] = {}
    used = set()
    for version in versions:
        if role[id(version)] == "mt":
            continue
        if named_before:
            matching = [before for before in named_before if before.sources == version.sources]
            if len(matching) > 1:
                raise InputError("several files are named as its earlier version", file=version.name)
            used.add(id(before := (matching or named_before)[0]))
            yield from _compared(before, version)
        else:
            loose.setdefault(version.sources, []).append(version)
    for before in named_before:
        if id(before) not in used:
            raise InputError("no later version of it was given; name one with --post-edit", file=before.name)
    for same in loose.values():
        ordered = sorted(same, key=lambda version: _lateness(version, role[id(version)]))
        # Two files that each keep their MT are two people's work, unless nothing is confirmed in the first.
        untouched = not any(unit.status == "confirmed" for unit in ordered[0].units)
        if len(same) == 2 and (untouched or not any(version.stands_alone for version in same)):
            yield from _compared(*ordered)
            continue
        for version in same:
            if version.units and not version.stands_alone:
                raise InputError(
                    "it contains the translation but not the MT that it was made from. Give the file as it was "
                    "before post-editing too: --mt BEFORE --post-edit AFTER",
                    file=version.name,
                )
            yield from version.units


def _lateness(version: Version, role: str) -> tuple[bool, int, int]:
    """Sorts the earlier version first: by its role, its name, its states, and else in the order given."""
    words = set(re.findall(r"[a-z]+", version.name.lower()))
    confirmed = sum(unit.status == "confirmed" for unit in version.units)
    return role == "post_edit", bool(words & _AFTER) - bool(words & _BEFORE), confirmed


def _compared(before: Version, after: Version) -> Iterator[Unit]:
    earlier = {unit.segment_id: index for index, unit in enumerate(before.units)}
    if extra := earlier.keys() - {unit.segment_id for unit in after.units}:
        raise InputError(
            f"it does not have the segment {min(extra)}, which is in {before.name}", file=after.name
        )
    keeps_states = any(unit.status == "confirmed" for unit in after.units)
    for unit in after.units:
        old = before.units[earlier[unit.segment_id]] if unit.segment_id in earlier else None
        if old is None or _plain(old.source) != _plain(unit.source):
            raise InputError(
                f"{before.name} has {'another source text for this' if old else 'no such'} segment, so it is "
                "not an earlier version of this file",
                file=after.name,
                place=f"segment {unit.segment_id}",
            )
        if (mt := old.post_edit or old.mt) is not None:
            known = next((one.system for one in (old, unit) if one.mt == mt), DEFAULT_SYSTEM)
            unit = replace(unit, mt=mt, mode="post-edit", system=known)
        yield replace(unit, status="confirmed") if unit.status == "open" and not keeps_states else unit
