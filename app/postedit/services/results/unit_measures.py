"""Keeping the stored measures up to date with the log and the settings."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from postedit.core.clock import now
from postedit.core.errors import PosteditError
from postedit.core.measure_options import MeasureOptions
from postedit.core.measures import measure_units, unit_row
from postedit.core.measures.erasure import with_log_flags, with_log_measures
from postedit.core.measures.rating_rule import RatingRule
from postedit.core.measures.signatures import signature
from postedit.core.progress import Progress, silent
from postedit.core.projects.flags import UNMEASURED
from postedit.core.projects.units import Unit
from postedit.core.text.difference import differences
from postedit.services.app_context import AppContext
from postedit.services.memory import write_back
from postedit.services.qa import checking
from postedit.services.review import dealing
from postedit.storage.database import Transaction, allow_commit
from postedit.storage.editor import logs
from postedit.storage.models.projects import Project
from postedit.storage.projects import project_rows
from postedit.storage.results import measures
from postedit.storage.results.measures import UnitMeasures
from postedit.storage.review.items import with_steps

log = logging.getLogger(__name__)

BATCH = 300
_OUTDATING_SECONDS = 0.3
CLAIM_LASTS = timedelta(seconds=30)
FINISHED = ("confirmed", "skipped")
UNTOUCHED = ("pending", "locked")


def measure_waiting(app: AppContext) -> None:
    """One batch from each project, finished work first; then it queues itself again, for any worker to take.

    Open units wait until they close or an export needs them, since they change with every key.
    """
    with app.db.read() as tx:
        outdating = measures.outdating_projects(tx)
        waiting = [
            (statuses, project_id)
            for project_id in measures.stale_projects(tx)
            if project_id not in outdating
            for statuses in (FINISHED, UNTOUCHED)
            if measures.any_stale(tx, project_id, statuses)
        ]
    untouched = [entry for entry in waiting if entry[0] == UNTOUCHED]
    worked = bool(outdating)
    if outdating:
        with app.db.write_in_steps() as tx:
            _outdate(tx, outdating[0], time.monotonic() + _OUTDATING_SECONDS)
    for statuses, project_id in [entry for entry in waiting if entry[0] == FINISHED] + untouched[:1]:
        app.db.give_way()
        with app.db.write() as tx:
            unit_ids = measures.claim(tx, project_id, statuses, BATCH, now() - CLAIM_LASTS)
        if unit_ids:
            _measure(app, project_id, unit_ids)
            worked = True
    if worked:
        app.queue.wake_measuring()


def bring_up_to_date(app: AppContext, project_id: int, progress: Progress = silent) -> None:
    """Measure, here and now, every unit that is stale at this moment: the project's, then its review steps'."""
    with app.db.read() as tx:
        project_ids = with_steps(tx, project_id)
    for own in project_ids:
        dealing.fill(app, own, interrupting=True)
        _bring_up_to_date(app, own, progress)


def _bring_up_to_date(app: AppContext, project_id: int, progress: Progress) -> None:
    with app.db.write_in_steps() as tx:
        if project := project_rows.get(tx, project_id, lock=True):
            use_settings(tx, project, project.options, project.rating_rule)
        _outdate(tx, project_id)
    with app.db.read() as tx:
        unit_ids = measures.stale_units(tx, project_id)
    # The worker may be at the same units. What it has claimed is left to the end, when it is most likely done.
    left: list[int] = []
    for start in range(0, len(unit_ids), BATCH):
        progress(start, len(unit_ids))
        app.db.give_way()
        batch = unit_ids[start : start + BATCH]
        with app.db.write() as tx:
            claimed = measures.claim_of(tx, batch, now() - CLAIM_LASTS)
        left += sorted(set(batch).difference(claimed))
        _measure(app, project_id, claimed)
    for start in range(0, len(left), BATCH):
        _measure(app, project_id, left[start : start + BATCH])


def _outdate(tx: Transaction, project_id: int, deadline: float = math.inf) -> None:
    while measures.outdate_more(tx, project_id) and time.monotonic() < deadline:
        allow_commit(tx)


def use_settings(tx: Transaction, project: Project, options: MeasureOptions, rule: RatingRule) -> None:
    """If the signature changes, every unit becomes stale. Call `queue.wake_measuring` after the commit."""
    project.options, project.rating_rule = options, rule
    if project.signature != signature(options, rule) or measures.has_other_layout(tx, project.id):
        project.signature = signature(options, rule)
        tx.flush()
        measures.outdate(tx, project.id)


def sweep(app: AppContext) -> None:
    """Notices a new version of postedit, whose signature differs, and work for which no message came."""
    with app.db.read() as tx:
        outdated = [
            id
            for id, options, rule, old in measures.settings_in_use(tx)
            if old != signature(options, rule) or measures.has_other_layout(tx, id)
        ]
    for project_id in outdated:
        with app.db.write() as tx:
            if project := project_rows.get(tx, project_id, lock=True):
                use_settings(tx, project, project.options, project.rating_rule)
    app.queue.wake_measuring()


def warm_up() -> None:
    """Loads the compiled metrics, or compiles them, before the first segment is confirmed."""
    measure_units([Unit(source="a b", mt="a b", post_edit="b c", references=("c",))], MeasureOptions())


def _measure(app: AppContext, project_id: int, unit_ids: Sequence[int]) -> None:
    with app.db.read() as tx:
        project = project_rows.get(tx, project_id)
        loaded = logs.load_units(tx, measures.still_stale(tx, unit_ids))
    if project is None or not loaded:
        return
    checking.follow_units(app, project, [row.id for row, _ in loaded])
    try:
        derived = _derive(project, loaded)
    except Exception:
        derived = [_derive_alone(project, row, unit) for row, unit in loaded]
    # Apart from the measures, whose transaction locks units in which a rating may be about to arrive.
    write_back.write_apart(app.db, project, [row.id for row, _ in loaded if row.text is not None])
    open_logs = {
        row.id: sum(len(visit.events) for visit in unit.visits)
        for row, unit in loaded
        if row.status == "open"
    }
    with app.db.write() as tx:
        measures.store(tx, project_id, signature(project.options, project.rating_rule), derived)
        measures.outdate_grown(tx, open_logs)
        # In one transaction, so that a unit stays stale until the review steps have heard of it.
        dealt = dealing.follow_units(tx, project, [row for row, _ in loaded])
    if dealt:
        app.queue.wake_measuring()


def _derive(project: Project, loaded: Sequence[tuple[Any, Unit]]) -> list[UnitMeasures]:
    measured = measure_units([unit for _, unit in loaded], project.options, project.rating_rule)
    measured = [
        with_log_measures(found, row.erased_log, project.rating_rule)
        for (row, _), found in zip(loaded, measured, strict=True)
    ]
    edited = {
        row.id: (unit.mt or "", unit.post_edit or "")
        for (row, unit), found in zip(loaded, measured, strict=True)
        if found.values["edited"]
        or (unit.has_other_draft and unit.status == "confirmed" and unit.post_edit not in (None, unit.mt))
    }
    spans = (
        dict(zip(edited, differences(list(edited.values()), project.options), strict=True)) if edited else {}
    )
    return [
        UnitMeasures(
            row,
            {
                name: cell
                for name, cell in unit_row(unit, found).items()
                if cell is not None and name != "translator"
            },
            spans.get(row.id),
            with_log_flags(unit, found.values, row.erased_log),
        )
        for (row, unit), found in zip(loaded, measured, strict=True)
    ]


def _derive_alone(project: Project, row: Any, unit: Unit) -> UnitMeasures:
    """A unit that cannot be measured keeps its texts, is flagged, and holds up no other."""
    try:
        return _derive(project, [(row, unit)])[0]
    except Exception as error:
        log.exception("unit %s could not be measured", row.id)
        cause = (
            str(error)
            if isinstance(error, PosteditError)
            else f"a fault in postedit ({type(error).__name__})"
        )
        bare = _derive(project, [(row, replace(unit, status="pending", mt=None, post_edit=None, visits=()))])[
            0
        ]
        values = {**bare.values, "status": unit.status, "mt": unit.mt, "post_edit": unit.post_edit}
        return UnitMeasures(row, values, None, {UNMEASURED: cause})
