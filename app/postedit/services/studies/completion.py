"""Who has earned a completion code."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from postedit.core.crowds import attention
from postedit.core.exports.tables import Cell, Column, Table
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.services.results.dashboard import Completion
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import assignments
from postedit.storage.results import overview
from postedit.storage.studies import crowds

COLUMNS = (
    Column("participant_id", str, "The recruiting platform's id. Empty in a pseudonymised export."),
    Column("completion_code", str, "The participant's own code. Empty in a pseudonymised export."),
    Column(
        "code_given",
        bool,
        "Whether they earned the code: they finished, confirmed at least half of the segments and passed the checks.",
    ),
    Column("checks_passed", int, "Attention checks with the right outcome."),
    Column("checks_failed", int, "Attention checks that were skipped or had another outcome."),
)


@dataclass(frozen=True, slots=True)
class ParticipantResult:
    confirmed: int
    segments: int
    checks_passed: int
    checks_failed: int
    """A check that was skipped is failed."""
    finished: bool
    did_enough: bool
    attentive: bool

    @property
    def earns_code(self) -> bool:
        return self.finished and self.did_enough and self.attentive


def outcome_of(tx: Transaction, project: Project, person: Assignment) -> ParticipantResult:
    return _outcomes(tx, project, [person])[0]


def _outcomes(tx: Transaction, project: Project, people: Sequence[Assignment]) -> list[ParticipantResult]:
    """In three queries, however many people there are."""
    if not people:
        return []
    task, only = project.task, people[0].id if len(people) == 1 else None
    done, passed = defaultdict[int, Completion](Completion), defaultdict[int, list[bool]](list)
    for _, assignment_id, *counts in overview.progress(tx, [project.id], only):
        done[assignment_id].count(*counts)
    if attention.LABEL in project.labels:
        for row in crowds.uncounted_units(tx, project.id, only):
            rules = row.details and row.details.labels.get(attention.LABEL)
            if rules and row.status in ("confirmed", "skipped"):
                right = attention.passes(rules, row.mt or "", row.text or "", row.answers or {})
                passed[row.assignment_id].append(row.status == "confirmed" and right)
    working = crowds.with_work_left(tx, project.id, only)
    asked = {question.id for question in task.questionnaire_before + task.questionnaire_after}
    return [
        ParticipantResult(
            done[one.id].units_confirmed,
            done[one.id].units,
            passed[one.id].count(True),
            passed[one.id].count(False),
            not (one.id in working or asked - set(one.answers) or one.released_at),
            done[one.id].earns_completion_code,
            passed[one.id].count(False) <= task.failed_checks_allowed,
        )
        for one in people
    ]


def is_shut_out(tx: Transaction, project: Project, person: Assignment) -> bool:
    """Whether they are told that they failed the checks. They must not go back then, and look for the checks."""
    if not (person.completion_code and attention.LABEL in project.labels):
        return False
    outcome = outcome_of(tx, project, person)
    return outcome.finished and not outcome.attentive


def participants(app: AppContext, grant: Grant) -> list[tuple[Assignment, ParticipantResult]]:
    """Those who came by the open link or, where there are attention checks, everyone."""
    project = grant.project
    with app.db.read() as tx:
        people = assignments.of_project(tx, project.id)
        checked = attention.LABEL in project.labels
        wanted = [
            one for one in people if one.completion_code or one.enrolled_at or (checked and not one.vacant)
        ]
        return list(zip(wanted, _outcomes(tx, project, wanted), strict=True))


def with_participants(app: AppContext, grant: Grant, translators: Table) -> Table:
    """A table whose first column names translators, with `COLUMNS` added if the project has participants."""
    cells: dict[Cell, tuple[Cell, ...]] = {
        grant.name_of(one): (
            # A recruiting platform can tell whose id or code it is.
            *((None, None) if grant.pseudonymous else (one.participant_id, one.completion_code or None)),
            outcome.earns_code if one.completion_code or one.enrolled_at else None,
            outcome.checks_passed,
            outcome.checks_failed,
        )
        for one, outcome in participants(app, grant)
    }
    if not cells:
        return translators
    rows = [(*row, *cells.get(row[0], (None,) * len(COLUMNS))) for row in translators.rows]
    return Table(translators.name, [*translators.columns, *COLUMNS], rows)
