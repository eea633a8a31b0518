"""A translator's own figures and data. Neither names a system, or tells of another interface."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from postedit.core.crowds.addresses import completion_link
from postedit.core.measures import FAMILIES
from postedit.core.measures.assistant import ASSISTANT
from postedit.core.measures.edits import AGAINST_REFERENCES
from postedit.core.measures.highlights import HIGHLIGHTS
from postedit.core.measures.identity import IDENTITY
from postedit.services.app_context import AppContext
from postedit.services.editor.editing import unanswered_questions
from postedit.services.editor.links import Link, Progress, follow, progress_of
from postedit.services.qa.editor import hidden_checks
from postedit.services.results.totals import Group, added, group, sums_of
from postedit.services.studies.completion import is_shut_out, outcome_of
from postedit.storage.editor import editing, logs

_OWN_MEASURES = [
    measure.column.name
    for family in FAMILIES
    if family not in (IDENTITY, AGAINST_REFERENCES, HIGHLIGHTS, ASSISTANT)
    for measure in family.measures
]


@dataclass(frozen=True, slots=True)
class ClosingSummary:
    link: Link
    progress: Progress
    finished: bool
    parts: Mapping[str, tuple[float, float]]
    """The numerator and denominator of each of `rates`."""
    rates: Group
    awaits_measures: bool
    flags: Mapping[str, Sequence[int]]
    """What the manager is told, and about which positions."""
    completion_code: str
    """Empty until it is earned."""
    completion_link: str
    """Likewise."""
    failed_checks: bool
    """They have finished, get no code because of the checks, and cannot go back."""


def may_edit(app: AppContext, link: Link) -> bool:
    with app.db.read() as tx:
        return link.is_open and not is_shut_out(tx, link.project, link.assignment)


def closing_summary(app: AppContext, token: str) -> ClosingSummary:
    with app.db.read() as tx:
        link = follow(tx, token)
        progress, own = progress_of(tx, link), link.assignment.id
        sums = sums_of(tx, link.project.id, own)[own].values()
        task = link.task
        owed = unanswered_questions(link, task.questionnaire_before + task.questionnaire_after)
        finished = not progress.left and not owed
        person, outcome = link.assignment, outcome_of(tx, link.project, link.assignment)
        code = person.completion_code if outcome.earns_code else ""
        return ClosingSummary(
            link,
            progress,
            finished,
            added(sums)[2],
            group(sums),
            editing.awaits_measures(tx, link.assignment),
            editing.own_flags(tx, link.assignment, with_qa=not any(map(hidden_checks, link.tasks))),
            code,
            code and completion_link(task.completion_address, code, person.participant_id),
            is_shut_out(tx, link.project, person),
        )


def own_data(app: AppContext, token: str) -> Iterator[bytes]:
    """One JSON document, in pieces: the consent, the answers, and each unit that was opened with its log."""
    with app.db.read() as tx:
        link = follow(tx, token)
    return _document(app, link)


def _document(app: AppContext, link: Link) -> Iterator[bytes]:
    assignment = link.assignment
    head = {
        "project": link.project.name,
        "translator": assignment.translator,
        "agreed_at": assignment.consented_at,
        "agreed_to": assignment.consent_text,
        "agreed_earlier": assignment.earlier_consents,
        "questionnaires": assignment.answers,
    }
    yield msgspec.json.encode(head)[:-1] + b',"units":['
    separator = b"\n"
    with app.db.read() as tx:
        for row, unit in logs.stream_units(tx, link.project.id, assignment.id):
            if not (unit.visits or row.erased_log):
                continue
            measures = editing.measures_of(tx, row.id)
            yield separator + msgspec.json.encode(
                {
                    "position": unit.position,
                    "status": unit.status,
                    "source": unit.source if link.task.show_source else None,
                    "mt": unit.mt,
                    "text": unit.post_edit,
                    "answers": unit.answers,
                    "measures": {name: measures[name] for name in _OWN_MEASURES if name in measures},
                    "visits": [
                        {
                            "opened_at": v.opened_at,
                            "browser": v.browser,
                            "events": [e._asdict() for e in v.events],
                        }
                        for v in unit.visits
                    ],
                }
            )
            separator = b",\n"
    yield b"\n]}\n"
