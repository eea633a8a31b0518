"""Joining and splitting segments, for the translator who alone holds them.

Each takes a lease of its own, whose visits give the units their new texts. So the log still proves every text, and
whatever an earlier browser sends later is late work like any other.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from postedit.core.clock import now
from postedit.core.errors import ConflictError, ForbiddenError, InputError, LimitError
from postedit.core.log.revisits import latest_text, other_versions
from postedit.core.projects import cuts, target_cuts
from postedit.core.projects.archive import ArchivedSegment
from postedit.core.projects.segments import Segment
from postedit.core.text.words import count_words
from postedit.formats.documents.sentences import gap_between
from postedit.formats.io.limits import MAX_SEGMENT_CHARS
from postedit.services.app_context import AppContext
from postedit.services.editor.links import Link, follow_to_work
from postedit.services.memory import write_back
from postedit.storage.database import Transaction
from postedit.storage.editor import cuts as rows
from postedit.storage.editor import event_rows, ingest, logs
from postedit.storage.models.log import Lease, visit_id
from postedit.storage.models.work import UnitRow
from postedit.storage.pricing import pay
from postedit.storage.projects import archiving, assignments, merging
from postedit.storage.review.items import steps_of

_CARRIED_ANSWERS = ("comment", "revisit")
"""The others were about a draft that is no more."""


@dataclass(frozen=True, slots=True)
class Cut:
    lease: str
    position: int
    source_offset: int = 0
    """Of a split, in code points, like the next."""
    text_offset: int = 0


@dataclass(frozen=True, slots=True)
class _Part:
    unit: UnitRow
    archived: ArchivedSegment
    text: str
    match_rate: float | None
    unseen: Sequence[str]
    """Another browser's versions, which the translator is yet to look at."""


def join(app: AppContext, token: str, cut: Cut) -> None:
    """The unit at the position takes in the next one, with its words, time and keys."""
    with app.db.write() as tx:
        link, (first, second) = _begin(tx, token, cut, 2)
        one, other = first.archived.segment, second.archived.segment
        gap = gap_between((one.place and one.place.gap) or "", link.project.target_lang)
        joined = replace(cuts.join(one, other, gap), match_rate=first.match_rate)
        text = cuts.join_texts(one, other, first.text, second.text, gap)
        if max(len(joined.source), len(text)) > MAX_SEGMENT_CHARS:
            raise LimitError(f"a segment may have up to {MAX_SEGMENT_CHARS:,} characters")
        _require_same_pay(tx, link, first, second)
        answers = [part.unit.answers or {} for part in (first, second)]
        carried = {
            name: "\n".join(dict.fromkeys(own[name] for own in answers if name in own))
            for name in _CARRIED_ANSWERS
        }
        first.unit.answers = {**answers[1], **answers[0]}
        first.unit.words += second.unit.words
        _unconfirm(tx, link, [first.unit, second.unit])
        rows.absorb(tx, first.unit, second.unit)
        new = ArchivedSegment(first.archived.number, first.archived.document, first.unit.words, joined)
        rows.replace_segments(tx, first.unit, [first.archived, second.archived], [new])
        lease = _take_lease(tx, link, cut, -1)
        _log(tx, lease, 1, first.unit, "join", text, carried, [*first.unseen, *second.unseen])
    app.queue.wake_measuring()


def split(app: AppContext, token: str, cut: Cut) -> None:
    """The words and the draft are shared out. The time and keys so far stay with the first part."""
    with app.db.write() as tx:
        link, (whole,) = _begin(tx, token, cut, 1)
        unit, archived, offset = whole.unit, whole.archived, cut.text_offset
        if not 0 <= offset <= len(whole.text) or target_cuts.is_inside_tag(whole.text, offset):
            raise InputError("the translation cannot be split inside a tag; choose another position")
        head, tail = _split_with_drafts(whole, cut)
        texts = target_cuts.parts(whole.text, offset, head.tags, tail.tags)
        words = min(count_words(head.source), unit.words)
        second = UnitRow(
            project_id=unit.project_id,
            assignment_id=unit.assignment_id,
            position=unit.position + 1,
            segment_number=archived.number + 1,
            system=unit.system,
            mode=unit.mode,
            begun_at=pay.begun_at(tx, unit.assignment_id)[unit.id],
            words=unit.words - words,
            status="pending",
        )
        unit.words = words
        _unconfirm(tx, link, [unit])
        new = [
            ArchivedSegment(archived.number, archived.document, words, head),
            ArchivedSegment(archived.number + 1, archived.document, second.words, tail),
        ]
        rows.replace_segments(tx, unit, [archived], new)
        tx.add(second)
        lease = _take_lease(tx, link, cut, 1)
        answers = {name: value for name, value in (unit.answers or {}).items() if name in _CARRIED_ANSWERS}
        _log(tx, lease, 1, unit, "split", texts[0], answers, whole.unseen)
        _log(tx, lease, 2, second, "split", texts[1], {}, ())
    app.queue.wake_measuring()


def _begin(tx: Transaction, token: str, cut: Cut, count: int) -> tuple[Link, list[_Part]]:
    link = follow_to_work(tx, token)
    project, assignment = link.project, link.assignment
    if "joining" not in link.features:
        raise ForbiddenError("this project does not allow joining or splitting segments")
    tx.refresh(project, with_for_update={"key_share": True})
    # Colleagues' batches then wait apart from those of other projects, and not for their units.
    assignments.lock_all(tx, project.id)
    tx.refresh(assignment)
    if not assignment.lease_id or tx.get_one(Lease, assignment.lease_id).key != cut.lease:
        raise ConflictError("the work has moved to another tab or computer")
    merging.refuse_meanwhile(tx, project.id)
    if rows.has_running_job(tx, project.id) or any(step.unassigned_from for step in steps_of(tx, project.id)):
        # It may know segments by their numbers.
        raise ConflictError("the server is working on this project; try again in a minute")
    position = cut.position if 0 < cut.position < 2**31 else -2
    units = rows.lock_units(tx, project.id, assignment.id, position)[:count]
    numbers = [unit.segment_number for unit in units]
    if len(units) < count or units[0].position != position or numbers[-1] != numbers[0] + count - 1:
        raise InputError("the next segment of the document is not the next one in your list")
    if any(unit.practice or unit.imported or unit.erased_log or unit.excluded_because for unit in units):
        raise ConflictError("practice, imported and excluded segments cannot be joined or split")
    if rows.holders(tx, project.id, numbers) > count or any(unit.reassigned for unit in units):
        raise ConflictError("a segment that has been reassigned cannot be joined or split")
    if rows.is_under_review(tx, project.id, units):
        raise ConflictError(
            "a segment that has been sent to a reviewer or a manager cannot be joined or split"
        )
    parts = []
    segments = list(archiving.segments(tx, project.id, numbers))
    for unit, archived, (stored, loaded) in zip(
        units, segments, logs.load_units(tx, [unit.id for unit in units]), strict=True
    ):
        own = [visit.events for visit in loaded.visits]
        text = latest_text(own)
        parts.append(
            _Part(
                unit,
                archived,
                stored.mt or "" if text is None else text,
                stored.match_rate,
                other_versions(own),
            )
        )
    if segments[0].document != segments[-1].document or any(archived.segment.parts for archived in segments):
        raise InputError("segments can be joined and split only within a paragraph")
    return link, parts


def _require_same_pay(tx: Transaction, link: Link, *parts: _Part) -> None:
    def start(part: _Part) -> object:
        has_draft = any(one.system == part.unit.system and one.text for one in part.archived.segment.drafts)
        return part.unit.system, part.unit.mode, part.match_rate, has_draft

    if len(set(map(start, parts))) > 1:
        raise ConflictError(
            "these segments cannot be joined, because their drafts are paid differently (for example, a "
            "memory match and MT)"
        )
    if changes := [agreed.at for agreed in pay.offers_to(tx, link.assignment).agreements[1:]]:
        begun = pay.begun_at(tx, link.assignment.id)
        if len({bisect_right(changes, begun[part.unit.id] or now()) for part in parts}) > 1:
            raise ConflictError(
                "these segments cannot be joined, because you started one of them at an earlier pay rate"
            )


def _split_with_drafts(whole: _Part, cut: Cut) -> list[Segment]:
    segment = whole.archived.segment
    head, tail = cuts.split(segment, cut.source_offset)
    halves = [
        target_cuts.parts(
            draft.text,
            target_cuts.place_in_draft(draft.text, whole.text, cut.text_offset),
            head.tags,
            tail.tags,
        )
        for draft in segment.drafts
    ]
    return [
        replace(
            part,
            drafts=tuple(
                replace(draft, text=texts[side]) for draft, texts in zip(segment.drafts, halves, strict=True)
            ),
            match_rate=segment.match_rate,
        )
        for side, part in enumerate((head, tail))
    ]


def _unconfirm(tx: Transaction, link: Link, units: Sequence[UnitRow]) -> None:
    """What they wrote into the memory is taken out again."""
    for unit in units:
        unit.status = "pending"
        unit.revision += 1
    tx.flush()
    write_back.write(tx, link.project, [unit.id for unit in units])


def _take_lease(tx: Transaction, link: Link, cut: Cut, shift: int) -> Lease:
    lease = Lease(assignment_id=link.assignment.id, released=True, cut_at=cut.position, shift=shift)
    tx.add(lease)
    tx.flush()
    link.assignment.lease_id = lease.id
    return lease


def _log(
    tx: Transaction,
    lease: Lease,
    number: int,
    unit: UnitRow,
    name: str,
    text: str,
    answers: Mapping[str, str],
    unseen: Sequence[str],
) -> None:
    own = [visit.events for visit in logs.load_visits(tx, [unit.id]).get(unit.id, [])]
    shown = latest_text(own)
    steps = [("open", name, text if shown is None else shown), ("text", "", text)]
    # In one log, the texts of two joined units look like versions that replaced each other.
    steps += [("version", "", other) for other in other_versions(own) if other not in unseen]
    steps += [("answer", question, answers.get(question, "")) for question in unit.answers or ()]
    steps += [("close", "cut", text)]
    visit = visit_id(lease.id, number)
    ingest.add_visits(
        tx, [{"id": visit, "lease_id": lease.id, "unit_id": unit.id, "opened_at": now(), "closed": True}]
    )
    event_rows.add(tx, [(visit, [(seq, 0, *step, "", None, None) for seq, step in enumerate(steps)])])
    unit.text = text
    unit.answers = {question: value for question, value in answers.items() if value} or None
