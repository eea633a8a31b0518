"""Exporting and erasing one participant whole, as data protection law lets them ask."""

from collections.abc import Iterator
from itertools import islice

import msgspec

from postedit.core.errors import InputError
from postedit.services.accounts.access import Grant, audit
from postedit.services.app_context import AppContext
from postedit.services.exports.downloads import Download
from postedit.services.memory import indexing, write_back
from postedit.services.projects import team
from postedit.services.review import feedback
from postedit.services.review.erasure import erase_reviews
from postedit.storage import blobs
from postedit.storage.admin import participants
from postedit.storage.memory import resources, written
from postedit.storage.projects import project_rows, staging
from postedit.storage.projects.change_plans import ChangePlan


def export(app: AppContext, grant: Grant, assignment_id: int) -> Download:
    """One JSON document, with a list of rows under the name of each table."""
    with app.db.write() as tx:
        person = team.assignment_in(tx, grant, assignment_id)
        audit(tx, grant, "exported a participant", person.pseudonym)
    return Download(f"{grant.project.name} {person.pseudonym}.json", _document(app, assignment_id))


def erase(app: AppContext, grant: Grant, assignment_id: int, typed_name: str) -> None:
    """One commit takes them out of the project. The rest follows in short steps; after a kill, in the sweeps."""

    def planning(plan: ChangePlan) -> None:
        person = team.assignment_in(plan.tx, grant, assignment_id)
        if " ".join(typed_name.split()) != person.translator:
            raise InputError("to erase a participant with all their work, type their name exactly")
        audit(plan.tx, grant, "erased a participant", person.pseudonym)
        team.set_aside(plan, person)
        plan.erase(person)
        plan.erases_participant = True

    team.change(app, grant.project, planning)
    sweep(app)
    while _has_rows(app, assignment_id):
        staging.purge(app.db, staging.SECONDS_TO_WAIT)
    blobs.sweep(app.db)
    app.db.forget_erased()


def sweep(app: AppContext) -> None:
    """Erases the copies of erased participants' texts in reviews, memories and jobs. Their own rows can then go."""
    with app.db.read() as tx:
        waiting = participants.being_erased(tx)
    for hidden_id, erased in waiting.items():
        for assignment_id in erased.gone:
            erase_reviews(app.db, assignment_id)
            write_back.erase(app.db, assignment_id)
        with app.db.read() as tx:
            memory_ids = resources.with_stale_blocks(tx)
        for memory_id in memory_ids:
            indexing.bring_up_to_date(app, memory_id)
        with app.db.write() as tx:
            project = project_rows.get(tx, erased.erased_from or 0)
            if project and project.reviews_id and project_rows.get(tx, project.reviews_id, lock=True):
                written.write_again(tx, project.reviews_id)
            participants.leave_to_purge(tx, hidden_id, project)
        app.queue.wake_measuring()


def _has_rows(app: AppContext, assignment_id: int) -> bool:
    with app.db.read() as tx:
        return participants.has_rows(tx, assignment_id)


def _document(app: AppContext, assignment_id: int) -> Iterator[bytes]:
    with app.db.read() as tx:
        for number, (table, rows) in enumerate(participants.rows(tx, assignment_id)):
            yield (b",\n" if number else b"{") + msgspec.json.encode(table) + b":["
            separator = b"\n"
            while batch := list(islice(rows, 2000)):
                yield separator + b",\n".join(map(msgspec.json.encode, batch))
                separator = b",\n"
            yield b"]"
        yield b',\n"reviews_of_their_work":' + msgspec.json.encode(feedback.about(tx, assignment_id))
    yield b"}\n"
