"""Predictions for the MT that is added to a project with a model.

They are stored together with their drafts, so that nobody opens a segment before it has its highlights or score.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from postedit.core.errors import ConflictError
from postedit.core.progress import Progress
from postedit.core.projects.segments import MT_ORIGINS, Draft
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.storage import estimates
from postedit.storage.database import Transaction


@dataclass(frozen=True, slots=True)
class NewPredictions:
    model_stored_at: datetime | None
    rows: Sequence[dict[str, Any]]

    def require_same_model(self, tx: Transaction, project_id: int) -> None:
        if estimates.model_stored_at(tx, project_id) != self.model_stored_at:
            raise ConflictError("the project's model has just been trained or deleted; try again")


def predict(
    app: AppContext, grant: Grant, drafts: Iterable[tuple[int, str, Draft]], progress: Progress
) -> NewPredictions:
    """Takes each draft with the number and the source of its segment."""
    with app.db.read() as tx:
        stored_at = estimates.model_stored_at(tx, grant.project.id)
    if stored_at is None:
        return NewPredictions(None, ())
    # Only a project with a model pays for loading the analysis.
    from postedit.services.estimates import training_jobs

    wanted = [
        estimates.MtDraft(number, draft.system, source, draft.text)
        for number, source, draft in drafts
        if source and draft.text and draft.origin in MT_ORIGINS
    ]
    trained = training_jobs.model_of(app, grant)
    return NewPredictions(stored_at, training_jobs.prediction_rows(app, grant, trained, wanted, progress))
