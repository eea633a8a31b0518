"""Conditions that the queries of several features share."""

from typing import Any

from sqlalchemy import ColumnElement, and_

from postedit.storage.models.log import VisitRow
from postedit.storage.models.projects import SegmentRow
from postedit.storage.models.work import Assignment, UnitRow


def segment_of(row: Any) -> ColumnElement[bool]:
    """Joins a unit or a draft to its segment."""
    return and_(SegmentRow.project_id == row.project_id, SegmentRow.number == row.segment_number)


def same_draft(first: Any, second: Any) -> ColumnElement[bool]:
    """Joins any two of a draft, a unit and a prediction."""
    names = ("project_id", "segment_number", "system")
    return and_(*(getattr(first, name) == getattr(second, name) for name in names))


NOT_EXCLUDED = and_(UnitRow.excluded_because == "", Assignment.excluded_because == "")
NOT_REFUSED = VisitRow.standing != "refused"
"""The visits that count. A log is loaded, and later counted again, by this one condition."""
