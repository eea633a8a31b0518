"""Adding a review step to a project, and changing its settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from postedit.core.errors import ConflictError, InputError, NotFoundError, about
from postedit.core.projects.design import Design
from postedit.core.projects.modes import MODES, Protocol
from postedit.core.review.scorecards import MQM_CORE, Scorecard
from postedit.core.review.steps import (
    KIND,
    MOST_STEPS,
    ReviewSettings,
    Sharing,
    Texts,
    draw_sample,
    step_name,
    task_for,
)
from postedit.services.accounts.access import Grant, audit, project_to_change
from postedit.services.accounts.credentials import new_secret
from postedit.services.app_context import AppContext
from postedit.services.projects import naming
from postedit.services.results import unit_measures
from postedit.services.review import dealing
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import assignments, project_rows
from postedit.storage.results import measures
from postedit.storage.review import items


@dataclass(frozen=True, slots=True)
class NewReview:
    reviewers: tuple[str, ...]
    protocol: Protocol = "revise"
    texts: Texts | None = None
    """By default the translations, or the raw MT where the project has nobody to translate."""
    distribution: Sharing = "split"
    overlap: float = 0.2
    sample_words: int | None = None
    seed: int = 1
    scorecard: Scorecard = MQM_CORE
    blind: bool | None = None
    """By default it is, except in production work."""
    feedback: bool | None = None
    """By default translators see a revision, and any review that is not blind."""
    instructions: str = ""


def add(app: AppContext, grant: Grant, new: NewReview) -> Grant:
    """Gives the step, which is a project with links, a team, pay and exports of its own."""
    reviewers = _clean_reviewers(new.reviewers)
    design = Design(
        new.distribution, new.protocol, overlap=new.overlap, seed=new.seed, sample_words=new.sample_words
    )
    if grant.project.reviews_id is not None:
        raise ConflictError("this is a review step itself; add the next step to the project that it reviews")
    # That reads the whole project, so it holds the lock only if the project has changed since.
    with app.db.read() as tx:
        seen = project_rows.require(tx, grant.project.id)
        settings = _settings(tx, seen, new)
    with app.db.write() as tx:
        project = project_to_change(tx, grant)
        earlier = items.steps_of(tx, project.id)
        if len(earlier) >= MOST_STEPS:
            raise ConflictError(f"a project can have up to {MOST_STEPS} review steps")
        if project.revision != seen.revision:
            settings = _settings(tx, project, new)
        _require_another_person(tx, project, settings, reviewers)
        step = Project(
            name=step_name(project.name, new.protocol, len(earlier) + 1),
            owner_id=project.owner_id,
            source_lang=project.source_lang,
            target_lang=project.target_lang,
            task=replace(task_for(new.protocol, project.task), instructions=new.instructions),
            design=design,
            options=project.options,
            rating_rule=project.rating_rule,
            signature=project.signature,
            labels=(KIND,),
            simulated=project.simulated,
            retention_days=project.retention_days,
            reviews_id=project.id,
            review=settings,
        )
        tx.add(step)
        tx.flush()
        tx.add_all(
            Assignment(project_id=step.id, number=number, translator=name, token=new_secret())
            for number, name in enumerate(reviewers, 1)
        )
        dealing.begin(step)
        audit(tx, grant, "added a review step", new.protocol)
    dealing.fill(app, step.id)
    app.queue.wake_measuring()
    return replace(grant, project=step, step=len(earlier) + 1)


def change(
    app: AppContext, grant: Grant, *, scorecard: Scorecard | None = None, feedback: bool | None = None
) -> None:
    """Takes the step's grant. New weights apply to the marks that were already made, too."""
    with app.db.write() as tx:
        step = project_to_change(tx, grant)
        if (old := step.review) is None:
            raise NotFoundError("this project is not a review step")
        step.review = replace(
            old, scorecard=scorecard or old.scorecard, feedback=old.feedback if feedback is None else feedback
        )
        if step.review.scorecard != old.scorecard:
            measures.outdate(tx, step.id)
        audit(tx, grant, "changed the review settings")
    app.queue.wake_measuring()


def pass_on(tx: Transaction, project: Project, *, status: bool) -> None:
    """Steps have their project's name, languages, retention time and measure settings, and close and reopen with it."""
    for number, step in enumerate(items.steps_of(tx, project.id), 1):
        tx.refresh(step, with_for_update={"key_share": True})
        step.name, step.retention_days = (
            step_name(project.name, step.design.mode, number),
            project.retention_days,
        )
        step.source_lang, step.target_lang = project.source_lang, project.target_lang
        if step.logs_erased_at is None:
            unit_measures.use_settings(tx, step, project.options, step.rating_rule)
            if status:
                step.status, step.closed_at = project.status, project.closed_at


@about("reviewers")
def _clean_reviewers(names: Sequence[str]) -> list[str]:
    try:
        cleaned = naming.clean_translators(names)
    except InputError as error:
        raise InputError(str(error).replace("translator", "reviewer", 1)) from None
    if not cleaned:
        raise InputError("name at least one reviewer")
    return cleaned


def _settings(tx: Transaction, project: Project, new: NewReview) -> ReviewSettings:
    revises, words = MODES[new.protocol].edits, items.translated_words(tx, project.id)
    texts = new.texts or ("translations" if words or revises else "mt")
    if revises and texts != "translations":
        raise InputError("only translations can be revised; annotate raw MT with MQM or ESA", field="texts")
    if texts != "mt" and not words:
        raise InputError(
            "nobody translates in this project; annotate its raw MT with MQM or ESA", field="texts"
        )
    if texts != "translations":
        if not (drafted := {text.reviewed_number for text in items.raw_mt(tx, project, None)}):
            raise InputError("the project has no raw MT to annotate", field="texts")
        if texts == "mt":
            words = {n: row.words for n, row in items.segments(tx, project.id, None).items() if n in drafted}
    blind = (not project.task.production_aids or texts == "both") if new.blind is None else new.blind
    return ReviewSettings(
        new.scorecard,
        texts,
        blind,
        (revises or not blind) if new.feedback is None else new.feedback,
        None if new.sample_words is None else draw_sample(words, new.sample_words, new.seed),
    )


def _require_another_person(
    tx: Transaction, project: Project, settings: ReviewSettings, reviewers: Sequence[str]
) -> None:
    people = {items.person(one.translator) for one in assignments.of_project(tx, project.id)}
    if settings.texts != "mt" and len(people) == 1 and people == set(map(items.person, reviewers)):
        raise InputError(
            f"nobody reviews their own work, and all of this work is {reviewers[0]}'s; name someone else",
            field="reviewers",
        )
