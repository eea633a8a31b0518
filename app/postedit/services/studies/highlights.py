"""Highlights from an earlier annotation of the same MT."""

from postedit.core.errors import ConflictError
from postedit.core.highlights import spans
from postedit.services.accounts import access
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.storage.models.projects import DraftRow
from postedit.storage.projects import assignments, planned_changes
from postedit.storage.projects.change_plans import ChangePlan
from postedit.storage.review.reviews import annotated_drafts
from postedit.storage.studies import aids

_KEPT = DraftRow.__table__.columns.keys()


def take_from_annotation(app: AppContext, grant: Grant, annotated_id: int) -> int:
    """Replaces the given highlights of each draft whose source and text were annotated, and gives their number.

    The annotated project may be this one. The spans of several annotators are merged.
    """
    annotated = access.grant(app, grant.actor, annotated_id).project
    with app.db.read() as tx:
        found = annotated_drafts(tx, annotated.id)
        by_text: dict[tuple[str | None, str], list[spans.Highlight]] = {}
        for source, draft in aids.drafts(tx, annotated.reviews_id or annotated.id):
            if (marks := found.get((draft.segment_number, draft.system))) is not None:
                by_text.setdefault((source, draft.text), []).extend(
                    spans.Highlight(
                        mark.start or 0, mark.end or 0, "minor" if mark.severity == "minor" else "major"
                    )
                    for mark in marks
                )

    def planning(plan: ChangePlan) -> int:
        tx, project = plan.tx, plan.project
        if spans.LABEL in project.labels and any(
            assignments.has_work(tx, person.id) for person in assignments.of_project(tx, project.id)
        ):
            raise ConflictError(
                "the highlights cannot be replaced, because translators have already started to work with them"
            )
        drafts = [(draft, by_text.get((source, draft.text))) for source, draft in aids.drafts(tx, project.id)]
        matched = [(draft, own) for draft, own in drafts if own is not None]
        if not matched:
            raise ConflictError(f"{annotated.name!r} has no finished annotation of this project's MT")
        plan.rows[DraftRow] = [
            {name: getattr(draft, name) for name in _KEPT}
            | {"labels": {**(draft.labels or {}), spans.LABEL: spans.written(spans.tidied(own))}}
            for draft, own in matched
        ]
        project.labels = tuple(dict.fromkeys((*project.labels, spans.LABEL)))
        plan.outdates_measures = True
        access.audit(tx, grant, "took highlights from an annotation", annotated.name)
        return len(matched)

    count = planned_changes.make(app.db, grant.project.id, planning)
    app.queue.wake_measuring()
    return count
