"""Whether the workbench can do its work."""

from postedit.services.workbench import Workbench
from postedit.storage.models.projects import Project


def check(bench: Workbench) -> None:
    """Raises where the database does not answer."""
    with bench.db.read() as tx:
        tx.get(Project, 0)
