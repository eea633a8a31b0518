"""Keeping a project's stored issues up to date with its texts, however those got there."""

import logging
from collections.abc import Collection

from postedit.core.clock import now
from postedit.services.app_context import AppContext
from postedit.services.qa.rules import is_translation, rules_of
from postedit.storage.memory import written
from postedit.storage.models.projects import Project
from postedit.storage.projects import project_rows
from postedit.storage.qa import issues, texts
from postedit.storage.qa.issues import Checked
from postedit.storage.review.texts import final_texts

log = logging.getLogger(__name__)

_BATCH = 500
_MANY = 100
_AHEAD = 4000


def bring_up_to_date(
    app: AppContext,
    project_id: int,
    unit_ids: Collection[int] | None = None,
    assignment_id: int | None = None,
) -> None:
    """Checks what has changed among some units, in an assignment or in all, and then its repetitions.

    The text that is checked is the one that would be delivered: a revision or a correction, if there is one.
    """
    read_at = now()
    with app.db.read() as tx:
        if (project := project_rows.get(tx, project_id)) is None:
            return
        rules = rules_of(app, tx, project)
        stale = texts.stale(tx, project_id, rules.signature, unit_ids, assignment_id)
        if unit_ids is not None and len(stale) >= _MANY:
            # Finding repetitions reads the whole project, so after an import it is done for many batches at once.
            unit_ids = {*unit_ids, *texts.unmeasured(tx, project_id, _AHEAD)}
            stale = texts.stale(tx, project_id, rules.signature, unit_ids, None)
        named = None if unit_ids is None else list(unit_ids)
        final = {unit: one.text for unit, one in final_texts(tx, project_id, named).items()}
        stale.update(
            unit for unit, _ in final.items() ^ texts.checked_final_texts(tx, project_id, named).items()
        )
        if not stale:
            return
        rows = texts.with_repetitions(tx, project_id, stale)
        if named is not None and len(rows) > len(stale):
            others = [row.id for row in rows] if len(rows) <= texts.MOST_LISTED else None
            final = {unit: one.text for unit, one in final_texts(tx, project_id, others).items()}
    translations, results = rules.translations(rows, final), []
    changed_sources = {row.source for row in rows if row.id in stale}
    for row in rows:
        if row.source not in changed_sources:
            continue
        final_text, translated = final.get(row.id), is_translation(row)
        text = (row.text or "") if final_text is None else final_text
        other_translations = rules.other_translations(row, text, translations) if translated else []
        if row.id in stale or other_translations or row.had_issues:
            found = rules.issues(row, text, other_translations) if translated else []
            results.append(Checked(row.id, row.revision, row.practice, final_text, found))
    # The stale ones go last, so that a run that is cut short leaves a reason to look at their repetitions again.
    results.sort(key=lambda one: one.unit_id in stale)
    for start in range(0, len(results), _BATCH):
        with app.db.write() as tx:
            issues.store(tx, project_id, rules.signature, read_at, results[start : start + _BATCH])


def follow_units(app: AppContext, project: Project, unit_ids: Collection[int]) -> None:
    """For the worker. A revision is also the reviewed project's new text. A fault here holds up no measure."""
    try:
        bring_up_to_date(app, project.id, unit_ids)
        if project.reviews_id:
            with app.db.read() as tx:
                reviewed = written.reviewed_by(tx, unit_ids)
            bring_up_to_date(app, project.reviews_id, reviewed)
    except Exception:
        log.exception("QA of project %s failed; it is tried again when its issues are read", project.id)
