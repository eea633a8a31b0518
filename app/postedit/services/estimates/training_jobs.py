"""What the jobs do: train a project's model, apply it, and calibrate its rating."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

import polars as pl

from postedit.analysis.estimates import calibration, model_file
from postedit.analysis.estimates.training import Trained, train
from postedit.core.clock import now
from postedit.core.errors import ConflictError, InputError
from postedit.core.measures.rating_rule import Calibration
from postedit.core.pricing.prices import PricedSegment
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import File, Segment
from postedit.services.accounts import access
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.services.estimates import files, project
from postedit.services.reports.report_input import frame_of
from postedit.services.results import measure_tables
from postedit.storage import estimates
from postedit.storage.models.estimates import CalibrationRow, EstimatorRow, PredictionRow
from postedit.storage.projects import planned_changes
from postedit.storage.projects.change_plans import ChangePlan

_OF_HTER = ("tokenize", "case_sensitive", "mt_as_reference")


def train_project(
    app: AppContext,
    grant: Grant,
    project_ids: Sequence[int],
    uploads: Sequence[File],
    progress: Progress = silent,
    roles: Mapping[str, str] | None = None,
) -> Trained:
    """Stores the model, with its predictions for every draft of the project."""
    own, encoder = grant.project, app.settings.encoder
    if uploads:
        trained = files.model_from(uploads, roles or {}, own.options, encoder, progress=progress)
        files.require_languages(trained, (own.source_lang, own.target_lang), own.name)
    else:
        frames = []
        for other in (access.grant(app, grant.actor, project_id) for project_id in project_ids):
            if any(getattr(other.project.options, name) != getattr(own.options, name) for name in _OF_HTER):
                raise InputError(
                    f"{other.project.name!r} has other settings for HTER; make them the same first"
                )
            frames.append(frame_of(measure_tables.fresh_measures(app, other)))
        measures = pl.concat(frames, how="diagonal_relaxed").drop_nulls(["hter", "hed", "hed_rate"])
        # The other projects may derive their ratings by other rules.
        measures = measures.with_columns(rating_derived=calibration.ratings_by(own.rating_rule, measures))
        trained = train(measures, own.signature, encoder=files.encoder_named(encoder), progress=progress)
        trained = files.described(trained, measures, (own.source_lang, own.target_lang))
    predict_project(app, grant, trained, progress)
    return trained


def model_of(app: AppContext, grant: Grant) -> Trained:
    """Where the model's work did not name its languages, they are the project's."""
    trained, own = model_file.unpacked(project.saved_model(app, grant)), grant.project
    languages = tuple(
        (source or own.source_lang, target or own.target_lang)
        for source, target in trained.training.languages or [("", "")]
    )
    return replace(trained, training=replace(trained.training, languages=languages))


def predict_again(app: AppContext, grant: Grant, progress: Progress = silent) -> None:
    """By the project's own model."""
    with app.db.read() as tx:
        stored_at = estimates.model_stored_at(tx, grant.project.id)
    predict_project(app, grant, model_of(app, grant), progress, stored_at)


def prediction_rows(
    app: AppContext, grant: Grant, trained: Trained, drafts: Sequence[estimates.MtDraft], progress: Progress
) -> list[dict[str, Any]]:
    sources, mt = [draft.source for draft in drafts], [draft.text for draft in drafts]
    found = files.predict(trained, sources, mt, app.settings.encoder, progress, grant.project.options)
    return [
        {"segment_number": draft.segment_number, "system": draft.system} | asdict(files.prediction_of(cells))
        for draft, cells in zip(drafts, found, strict=True)
    ]


def predict_project(
    app: AppContext,
    grant: Grant,
    trained: Trained,
    progress: Progress = silent,
    stored_at: datetime | None = None,
) -> None:
    """The model and its predictions are stored together, so they always belong to each other.

    With `stored_at`, only while the project's model is still the one that was stored then.
    """
    project_id, data = grant.project.id, model_file.packed(trained)
    with app.db.read() as tx:
        drafts = estimates.drafts(tx, project_id)
    rows = dict(zip(drafts, prediction_rows(app, grant, trained, drafts, progress), strict=True))

    def planning(plan: ChangePlan) -> None:
        if stored_at and estimates.model_stored_at(plan.tx, project_id) != stored_at:
            raise ConflictError("the project's model was replaced or deleted in the meantime; try again")
        plan.tx.merge(
            EstimatorRow(project_id=project_id, training=trained.training, stored_at=now(), data=data)
        )
        present = estimates.drafts(plan.tx, project_id)
        if added := [draft for draft in present if draft not in rows]:
            rows.update(zip(added, prediction_rows(app, grant, trained, added, progress), strict=True))
        plan.rows[PredictionRow] = [rows[draft] for draft in present]

    planned_changes.make(app.db, project_id, planning)


def calibrate_project(
    app: AppContext, grant: Grant, texts_only: bool, progress: Progress = silent
) -> Calibration:
    """Stores what it found, and changes no rating."""
    found = calibration.calibrate(frame_of(measure_tables.fresh_measures(app, grant, progress)), texts_only)
    with app.db.write() as tx:
        access.project_to_change(tx, grant)
        tx.merge(CalibrationRow(project_id=grant.project.id, calibration=found))
    return found


def predicted_lines(
    app: AppContext,
    grant: Grant,
    segments: Sequence[Segment],
    lines: Sequence[PricedSegment],
    share: float | None,
) -> list[PricedSegment]:
    """A quote's lines with their predictions. `share` of a whole task's time is spent inside segments."""
    trained = model_of(app, grant)
    if trained.training.spread is None:
        raise InputError(
            f"the model of {grant.project.name!r} cannot predict hours, because it was trained on too few "
            "segments with a time"
        )
    for segment in segments:
        if len(segment.drafts) != 1:
            cause = (
                f"to predict hours, each segment needs exactly one MT, but this one has {len(segment.drafts)}"
            )
            raise InputError(cause, place=f"segment {segment.id}")
    sources, mt = [each.source for each in segments], [each.drafts[0].text for each in segments]
    found = map(files.prediction_of, files.predict(trained, sources, mt, app.settings.encoder))
    return [
        replace(
            line, predicted_rating=each.rating, predicted_ms=round(1000 * (each.seconds or 0) / (share or 1))
        )
        for line, each in zip(lines, found, strict=True)
    ]
