"""A project's stored measures and questionnaire answers, as tables."""

from collections.abc import Iterator
from datetime import datetime

from postedit.core import measures as declared
from postedit.core.errors import ConflictError
from postedit.core.exports.tables import Cell, Column, Table
from postedit.core.measures import label_column
from postedit.core.measures.signatures import signature
from postedit.core.progress import Progress, silent
from postedit.core.projects.questions import RATING
from postedit.services.accounts import access
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.results import unit_measures
from postedit.storage.models.jobs import Job
from postedit.storage.models.projects import Project
from postedit.storage.projects import assignments, project_rows
from postedit.storage.results import measures
from postedit.storage.review import quality
from postedit.storage.review.items import with_steps

UNIT_ID = Column("unit_id", int, "The unit's number on this installation.")
REVIEW = (
    Column("excluded_because", str, "Why the unit, or its translator, is left out of the report."),
    Column("outcome", str, "The researcher's own classification of a test-suite unit."),
)
RECOMPUTING = "the measures are being recomputed under new settings; try again in a moment"


def fresh_measures(
    app: AppContext, grant: Grant, progress: Progress = silent, *, unit_ids: bool = False
) -> Table:
    """`stored_measures`, after measuring whatever is stale. For jobs and commands: it may take long."""
    unit_measures.bring_up_to_date(app, grant.project.id, progress)
    return stored_measures(app, grant, unit_ids=unit_ids)


def start_refresh(app: AppContext, grant: Grant, page: str = "") -> Job | None:
    """The job that brings the measures up to date and then leads to `page`; None where they are."""
    project = grant.project
    with app.db.read() as tx:
        stale = sum(measures.stale_count(tx, own) for own in with_steps(tx, project.id))
    if not stale and project.signature == signature(project.options, project.rating_rule):
        return None
    return lifecycle.start(app, grant, "refresh", "Bringing the measures up to date", page)


def stored_measures(app: AppContext, grant: Grant, *, unit_ids: bool = False) -> Table:
    """A row for each unit but the practice ones, all under one signature, streamed from one snapshot."""
    project = access.grant(app, grant.actor, grant.project.id).project
    with app.db.read() as tx:
        if measures.lacking(tx, project.id, project.signature):
            raise ConflictError(RECOMPUTING)
    fixed = declared.measures_table((), project.labels, question_ids(project)).columns
    added = [*REVIEW, *([UNIT_ID] if unit_ids else [])]
    taken = {column.name for column in added} & set(map(label_column, project.labels))
    renamed = [Column(f"label_{c.name}", c.type, c.definition) if c.name in taken else c for c in fixed]
    names = [column.name for column in fixed]

    def rows() -> Iterator[tuple[Cell, ...]]:
        with app.db.read() as tx:
            if project_rows.require(tx, project.id).signature != project.signature:
                raise ConflictError(RECOMPUTING)
            reviewed = quality.of_units(tx, project.id)
            for assignment in assignments.of_project(tx, project.id):
                translator = grant.name_of(assignment)
                for unit_id, excluded, outcome, values in measures.rows(tx, assignment):
                    values["translator"] = translator
                    values = quality.added(values, reviewed.get(unit_id))
                    review = (excluded or assignment.excluded_because or None, outcome or None, unit_id)
                    yield (*map(values.get, names), *review[: len(added)])

    return Table("measures", [*renamed, *added], rows())


def question_ids(project: Project) -> list[str]:
    asked = [question.id for question in project.task.questions]
    return [*asked, *project.questions, "comment", *(["draft"] if project.task.offer_all_drafts else [])]


def answer_columns(project: Project) -> list[Column]:
    """The columns of answers in the project's table of measures, with the words of each question."""
    known = {question.id: question for question in (*project.former_questions, *project.task.questions)}
    return [
        Column(
            f"answer_{name}",
            str,
            known[name].description if name in known else "An answer about the segment.",
        )
        for name in dict.fromkeys(question_ids(project))
        if name != RATING.id
    ]


def questionnaire_answers(app: AppContext, grant: Grant) -> Table:
    """A row for each translator, with their consent and a column for each question."""
    task = grant.project.task
    with app.db.read() as tx:
        people = [person for person in assignments.of_project(tx, grant.project.id) if not person.vacant]
    prompts = {
        question.id: question.description for question in task.questionnaire_before + task.questionnaire_after
    }
    former = {question.id: question.description for question in grant.project.former_questions}
    prompts |= {
        name: former.get(name, "") for person in people for name in person.answers if name not in prompts
    }
    columns = [
        Column("translator"),
        Column("consented_at", str, "When they last agreed, in UTC."),
        Column("consent_text", str, "The words to which they agreed."),
        REVIEW[0],
        *(Column(f"answer_{name}", str, prompt) for name, prompt in prompts.items()),
        Column("earlier_consents", str, "Where the terms changed: each earlier time, with its words."),
    ]
    rows = [
        (
            grant.name_of(person),
            _moment(person.consented_at) if person.consented_at else None,
            person.consent_text or None,
            person.excluded_because or None,
            *map(person.answers.get, prompts),
            "\n\n".join(f"{_moment(one.at)}\n{one.text}" for one in person.earlier_consents) or None,
        )
        for person in people
    ]
    return Table("questionnaires", columns, rows)


def _moment(at: datetime) -> str:
    return at.isoformat(timespec="seconds")
