"""A project's model, predictions and rating rule, as requests see them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from postedit.core.errors import ConflictError, InputError, NotFoundError
from postedit.core.estimates import ROLES_OF_NEW, Forecast, ForecastTotal
from postedit.core.measure_options import MeasureOptions
from postedit.core.measures.rating_rule import DEFAULT_RULE, Calibration, RatingRule
from postedit.core.projects.segments import File
from postedit.core.text.words import primary_language
from postedit.services.accounts import access
from postedit.services.accounts.access import Actor, Grant
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.results import unit_measures
from postedit.services.results.file_jobs import TableFormat
from postedit.storage import estimates
from postedit.storage.models.estimates import CalibrationRow, EstimatorRow
from postedit.storage.models.jobs import Job
from postedit.storage.models.projects import Project
from postedit.storage.projects import planned_changes
from postedit.storage.projects.change_plans import ChangePlan

ESTIMATE_JOB = "estimate"
NO_MODEL = "this project has no model yet; train one on its Estimates tab"


@dataclass(frozen=True, slots=True)
class EstimateRequest:
    """What to estimate. The job's first `learn_from` files are finished work or a model; the rest are new."""

    learn_from: int = 0
    options: MeasureOptions = field(default_factory=MeasureOptions)
    roles: Mapping[str, str] = field(default_factory=dict)
    format: TableFormat = "csv"

    @property
    def roles_of_new(self) -> dict[str, str]:
        """Only the finished work has post-edits, ratings and times."""
        return {name: role for name, role in self.roles.items() if role in ROLES_OF_NEW}


@dataclass(frozen=True, slots=True)
class TrainingSources:
    """What to learn from, beside the job's files."""

    project_ids: tuple[int, ...]
    roles: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class EstimateStatus:
    rule: RatingRule
    """The one in use."""
    calibration: Calibration | None
    outlook: Forecast | None
    """Of the units that are not finished."""
    stored_at: datetime | None


def estimate_status(app: AppContext, grant: Grant) -> EstimateStatus:
    project = grant.project
    with app.db.read() as tx:
        tried, model, forecast = tx.get(CalibrationRow, project.id), tx.get(EstimatorRow, project.id), None
        if model:
            sums, unestimated = estimates.sums_to_do(tx, project.id)
            totals = tuple(ForecastTotal.of(each, model.training.spread) for each in sums)
            forecast = Forecast(
                model.training, totals, tuple(estimates.hardest_to_do(tx, project.id)), unestimated
            )
    return EstimateStatus(
        project.rating_rule,
        tried.calibration if tried else None,
        forecast,
        model.stored_at if model else None,
    )


def same_languages(first: Project, second: Project) -> bool:
    pairs = ((first.source_lang, second.source_lang), (first.target_lang, second.target_lang))
    return all(primary_language(one) == primary_language(other) for one, other in pairs)


def reachable(app: AppContext, actor: Actor, predicting_hours: bool = False) -> Sequence[Project]:
    with app.db.read() as tx:
        return estimates.reachable(tx, actor.limited_to, predicting_hours)


def training_projects(app: AppContext, grant: Grant) -> list[Project]:
    """The projects that this one may learn from, itself first."""
    own = grant.project
    others = (p for p in reachable(app, grant.actor) if p.id != own.id and p.simulated <= own.simulated)
    return [own, *(project for project in others if same_languages(project, own))]


def start_training(
    app: AppContext,
    grant: Grant,
    project_ids: Sequence[int],
    files: Sequence[File],
    roles: Mapping[str, str] | None = None,
) -> Job:
    """From the finished work of projects, or else from files of finished work or a saved model."""
    if not project_ids and not files:
        raise InputError("choose at least one project to train on")
    for project_id in project_ids:
        other = access.grant(app, grant.actor, project_id).project
        if not same_languages(other, grant.project):
            raise InputError(
                f"{other.name!r} has other languages, so it cannot be used to train this project's model"
            )
        if other.simulated > grant.project.simulated:
            raise InputError(
                f"{other.name!r} contains simulated work, so it cannot be used to estimate real work"
            )
    arguments = TrainingSources(tuple(sorted(set(project_ids))), roles or {})
    return lifecycle.start(app, grant, "train", "Training on finished work", arguments, files)


def start_predicting(app: AppContext, grant: Grant) -> Job:
    return lifecycle.start(app, grant, "predict", "Estimating the project's segments")


def start_estimating(
    app: AppContext, who: Actor | Grant, asked: EstimateRequest, files: Sequence[File]
) -> Job:
    """With a grant, by that project's model."""
    if len(files) <= asked.learn_from or not (asked.learn_from or isinstance(who, Grant)):
        raise InputError(
            "choose the files to estimate" + (" and the files to train on" if isinstance(who, Actor) else "")
        )
    return lifecycle.start(app, who, ESTIMATE_JOB, "Estimating", asked, files)


def estimated(app: AppContext, actor: Actor, job_id: int) -> tuple[Job, Forecast]:
    job = lifecycle.get(app, actor, job_id)
    if job.name != ESTIMATE_JOB:
        raise NotFoundError("this job made no estimate")
    return job, lifecycle.result(job, Forecast)


def saved_model(app: AppContext, grant: Grant) -> File:
    with app.db.read() as tx:
        if (model := tx.get(EstimatorRow, grant.project.id)) is None:
            raise ConflictError(NO_MODEL)
        return File("effort.model", model.data)


def export_model(app: AppContext, grant: Grant) -> File:
    file = saved_model(app, grant)
    with app.db.write() as tx:
        access.audit(tx, grant, "exported the model of effort")
    return file


def discard_model(app: AppContext, grant: Grant) -> None:
    def planning(plan: ChangePlan) -> None:
        plan.deletes_predictions = True
        if model := plan.tx.get(EstimatorRow, grant.project.id):
            plan.tx.delete(model)
            access.audit(plan.tx, grant, "deleted the model of effort")

    planned_changes.make(app.db, grant.project.id, planning)


def start_calibrating(app: AppContext, grant: Grant, texts_only: bool) -> Job:
    return lifecycle.start(app, grant, "calibrate", "Calibrating the rating", texts_only)


def use_rule(app: AppContext, grant: Grant, calibrated: bool) -> RatingRule:
    """Adopts the last calibration, or goes back to the default. Every derived rating is then made anew."""
    with app.db.write() as tx:
        project, rule = access.project_to_change(tx, grant), DEFAULT_RULE
        if calibrated:
            tried = tx.get(CalibrationRow, project.id)
            if tried is None or not tried.calibration.gains:
                raise ConflictError(
                    "calibrate first; a rule can be adopted only if it agrees better with the translators' ratings"
                )
            rule = tried.calibration.rule
        unit_measures.use_settings(tx, project, project.options, rule)
        access.audit(tx, grant, "changed the rating rule", rule.signature)
    app.queue.wake_measuring()
    return rule
