"""The longest transaction of each large change. Typing waits for it on SQLite, and for its rows on PostgreSQL."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from typing import Any
from unittest.mock import patch

import msgspec

from benchmarks.harness import Result
from benchmarks.projects import table
from benchmarks.typists import DATABASES, hire, installation
from postedit.core.pricing.prices import Terms
from postedit.core.projects.presets import PRESETS
from postedit.core.projects.segments import File, Term
from postedit.services.accounts import access
from postedit.services.accounts.access import OPERATOR
from postedit.services.admin import participants
from postedit.services.app_context import AppContext
from postedit.services.editor import cutting, saved_work
from postedit.services.estimates import project as estimates
from postedit.services.estimates import training_jobs
from postedit.services.memory import contents, management, project_links, proposals
from postedit.services.memory.project_links import ResourceChoice
from postedit.services.pricing import offers, statements
from postedit.services.projects import additions, importing, project_changes, team
from postedit.services.qa import project_issues
from postedit.services.results import unit_measures
from postedit.services.review import steps
from postedit.storage.database import Database
from tests.support.app import csv_file, make_project
from tests.support.exported import csv_rows
from tests.support.production import production_work
from tests.support.sessions import sit

GOAL_SECONDS = 0.25
Changes = Iterator[tuple[str, Callable[[], object]]]


@contextmanager
def transactions() -> Iterator[list[tuple[float, float]]]:
    """The seconds of each, on the clock and on the processor, without its wait for the lock."""
    begin, found = Database._transaction, []

    @contextmanager
    def timed(db: Database, tx: Any, **options: Any) -> Iterator[None]:
        with begin(db, tx, **options):
            clock, processor = time.perf_counter(), time.thread_time()
            yield
        found.append((time.perf_counter() - clock, time.thread_time() - processor))

    with patch.object(Database, "_transaction", timed):
        yield found


def team_changes(app: AppContext, count: int) -> Changes:
    grant = make_project(app, translators=["A", "B"], files=[table(count)], name="Team")

    def id_of(name: str) -> int:
        return next(one.id for one in team.translators(app, grant) if one.translator == name)

    yield "add a translator", lambda: team.add(app, grant, "C")
    yield "replace a translator", lambda: team.replace_by(app, grant, id_of("C"), "D")
    yield "remove a translator", lambda: team.remove(app, grant, id_of("D"))
    yield "add an open place", lambda: team.add_open_places(app, grant, 1)
    yield "close the open link", lambda: team.close_enrolment(app, grant)
    yield "train and predict", lambda: training_jobs.train_project(app, grant, (), [table(300, True)])
    yield "predict again", lambda: training_jobs.predict_again(app, grant)
    yield "delete the model", lambda: estimates.discard_model(app, grant)


def production(app: AppContext, count: int) -> Changes:
    setup, file = PRESETS["production"].setup, table(count)
    grant = make_project(app, translators=["A", "B"], files=[file], design=setup.design, task=setup.task)
    first, second = team.translators(app, grant)
    sit(app, first.token)
    memory = management.create(app, OPERATOR, "memory", "Client", "en", "es")
    rows = [{"source": row["source"], "target": row["mt"].upper()} for row in csv_rows(file.data)]
    yield "import and index a memory", lambda: contents.import_files(app, memory, [csv_file(rows)])
    project_links.choose(app, grant, ResourceChoice((memory.resource.id,)))
    yield "pre-translate", lambda: additions.pretranslate(app, grant, additions.Pretranslation())
    yield "reassign", lambda: team.reassign(app, grant, first.id, second.id)
    yield "delete a memory", lambda: management.delete(app, memory, "Client")


def translators_changes(app: AppContext, count: int) -> Changes:
    text = "\n\n".join(f"Open valve {number}. Then wait." for number in range(count // 2))
    work = production_work(app, text, terms=[Term(f"term {n}", f"Wort {n}") for n in range(count)])
    tab = work.sit()
    yield "propose a term", lambda: proposals.propose(app, work.token, Term("valve", "Ventil"))
    yield (
        "join the first two segments",
        lambda: cutting.join(app, work.token, cutting.Cut(tab.session.lease, 1)),
    )


def finished_work(app: AppContext, count: int) -> Changes:
    rows = [row | {"translator": "T"} for row in csv_rows(table(count, finished=True).data)]
    new = importing.Import("Finished", "en", "de")
    grant = access.grant(app, OPERATOR, importing.import_files(app, OPERATOR, new, [csv_file(rows)]))
    yield "measure", lambda: unit_measures.bring_up_to_date(app, grant.project.id)
    yield (
        "turn off a QA check",
        lambda: (
            project_issues.turn_off(app, grant, ["spelling"]),
            project_issues.summary(app, grant),
        ),
    )
    added = []
    yield "add a review step", lambda: added.append(steps.add(app, grant, steps.NewReview(("R",))))
    (step,) = added
    (reviewer,), (author,) = team.translators(app, step), team.translators(app, grant)
    yield "rename a reviewer", lambda: team.rename(app, step, reviewer.id, "Q")
    yield "replace a reviewer", lambda: team.replace_by(app, step, reviewer.id, "S")
    offers.make(app, grant, Terms(word_rate=Decimal(1)))
    yield "settle a statement", lambda: statements.settle(app, grant, author.id)
    yield "erase a reviewed translator", lambda: participants.erase(app, grant, author.id, author.translator)


def large_log(app: AppContext, count: int) -> Changes:
    """About 300 events in each segment."""
    (typist,) = hire(app, 1, count // 20)
    grant, batches = access.grant(app, OPERATOR, typist.project_id), []
    while typist.position <= typist.segments:
        body, _, typist.position, typist.seq = typist.batch(2000)
        batches.append(msgspec.Raw(body))
    file = File("saved.json", msgspec.json.encode({"saved_work": batches}))
    yield "bring in saved work", lambda: saved_work.bring_in(app, grant, file)
    unit_measures.bring_up_to_date(app, grant.project.id)
    yield (
        "turn on production aids",
        lambda: project_changes.change(app, grant, task=lambda task: replace(task, production_aids=True)),
    )
    (person,) = team.translators(app, grant)
    yield "erase a log", lambda: participants.erase(app, grant, person.id, person.translator)


def run(quick: bool) -> Iterator[Result]:
    gc.set_threshold(50_000, 20, 100)  # As in every postedit command.
    count = 3000 if quick else 100_000
    for database in DATABASES:
        for changes in (team_changes, production, translators_changes, finished_work, large_log):
            yield from measured(database, changes, count)


def measured(database: str, changes: Callable[[AppContext, int], Changes], count: int) -> Iterator[Result]:
    with installation(database) as (app, _):
        for name, change in changes(app, count):
            with transactions() as found:
                start = time.perf_counter()
                change()
            clock, processor = map(max, zip(*found, strict=True))
            yield Result(
                name,
                "Python",
                f"{count:,} segments, {database}",
                f"longest of {len(found):,} transactions {clock * 1000:,.0f} ms "
                f"({processor * 1000:,.0f} ms of processor time); {time.perf_counter() - start:.1f} s in all",
                goal=f"{GOAL_SECONDS * 1000:.0f} ms",
                met=clock <= GOAL_SECONDS,
            )
