"""The agency's tested engines, their prices, and the projects that keep checking them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from postedit.analysis.pricing.drift import drift
from postedit.core.errors import ConflictError, NotFoundError
from postedit.core.pricing.engine_tests import ChosenEngine, Drift, Verdict
from postedit.core.pricing.prices import DEFAULT_BASELINE, Terms
from postedit.core.projects.segments import MEMORY
from postedit.core.text.words import primary_language
from postedit.services.accounts.access import Grant, audit, project_to_change
from postedit.services.app_context import AppContext
from postedit.services.paging import Page, Paging
from postedit.services.pricing import input_files, offers
from postedit.storage.database import Transaction
from postedit.storage.models.pricing import EngineLink, EngineTest, TestedEngine
from postedit.storage.models.projects import Project
from postedit.storage.pricing import engine_tests, pay


@dataclass(frozen=True, slots=True)
class PricedEngine:
    """An agreed test."""

    test_id: int
    engine: TestedEngine
    verdict: Verdict

    @property
    def coefficient(self) -> int:
        return self.verdict.price.coefficient

    def applied_to(self, terms: Terms) -> Terms:
        """A chosen baseline stays. A linguist's own is time inside segments, and so none for a whole task."""
        stays = self.verdict.own_baseline or terms.baseline != DEFAULT_BASELINE
        baseline = terms.baseline if stays else Decimal(f"{self.verdict.baseline:.12g}")
        return replace(terms, coefficient=Decimal(self.coefficient), baseline=baseline)


@dataclass(frozen=True, slots=True)
class EngineEntry:
    engine: TestedEngine
    history: Sequence[EngineTest]
    """The newest first."""
    price: PricedEngine | None
    """The one agreed last."""
    drift: Drift | None


@dataclass(frozen=True, slots=True)
class LinkedEngine:
    price: PricedEngine
    system: str
    entry: EngineEntry


def entries(app: AppContext, search: str, paging: Paging) -> Page[EngineEntry]:
    with app.db.read() as tx:
        engines, total = engine_tests.engines(tx, search.casefold(), paging.offset, paging.limit)
        return Page([_entry(tx, engine) for engine in engines], total, paging)


def entry(app: AppContext, engine_id: int) -> EngineEntry:
    with app.db.read() as tx:
        engine = tx.get(TestedEngine, engine_id)
        if engine is None:
            raise NotFoundError("the catalogue has no such engine")
        return _entry(tx, engine)


def prices(app: AppContext, languages: tuple[str, str] | None = None) -> list[PricedEngine]:
    """The best first. `pt` goes with `pt-BR`, and `pt-PT` does not."""
    with app.db.read() as tx:
        found = [priced(test) for test in engine_tests.prices(tx)]
    if languages:
        found = [one for one in found if _fits(one.engine, languages)]
    return sorted(found, key=lambda one: (one.coefficient, -one.test_id))


def priced(test: EngineTest | None) -> PricedEngine:
    if test is None:
        raise NotFoundError("there is no such engine test")
    if not (test.agreed_at and test.verdict):
        raise ConflictError("that test has no agreed price yet")
    return PricedEngine(test.id, test.engine, test.verdict)


def systems(app: AppContext, grant: Grant) -> list[str]:
    with app.db.read() as tx:
        return _systems(tx, grant.project.id)


def link_engine(app: AppContext, grant: Grant, test_id: int | None, system: str = "") -> None:
    """Says which engine made the project's MT or, with None, takes that back. No rate changes."""
    with app.db.read() as tx:
        present = _systems(tx, grant.project.id)
    with app.db.write() as tx:
        project = project_to_change(tx, grant)
        if old := tx.get(EngineLink, project.id):
            tx.delete(old)
            tx.flush()
        if test_id is not None:
            _add_link(tx, project, test_id, system, present)
        audit(tx, grant, "named its engine", f"test {test_id}" if test_id else "none")


def start_from(tx: Transaction, project: Project, chosen: ChosenEngine) -> None:
    """In the transaction that makes the project, so that no link works before its rate is offered."""
    price = _add_link(tx, project, chosen.test_id, chosen.system, _systems(tx, project.id))
    if chosen.rate:
        offers.add(tx, project.id, None, price.applied_to(chosen.rate))


def linked_engine(app: AppContext, grant: Grant) -> LinkedEngine | None:
    with app.db.read() as tx:
        found = tx.get(EngineLink, grant.project.id)
        if found is None:
            return None
        price = priced(tx.get(EngineTest, found.test_id))
        return LinkedEngine(price, found.system, _entry(tx, price.engine))


def _systems(tx: Transaction, project_id: int) -> list[str]:
    return [name for name in pay.post_edited_systems(tx, project_id) if name != MEMORY]


def _add_link(
    tx: Transaction, project: Project, test_id: int, system: str, present: Sequence[str]
) -> PricedEngine:
    price = priced(tx.get(EngineTest, test_id))
    if not _fits(price.engine, (project.source_lang, project.target_lang)):
        raise ConflictError("that engine was not tested on this project's languages")
    if not present:
        raise ConflictError(
            "no MT is post-edited in this project, so you cannot choose a tested engine for it"
        )
    system = input_files.choose_system(present, system, price.engine)
    tx.add(EngineLink(project_id=project.id, test_id=test_id, system=system))
    return price


def _entry(tx: Transaction, engine: TestedEngine) -> EngineEntry:
    history = engine_tests.tests_of(tx, engine.id)
    agreed = {test.agreed_at: test for test in history if test.agreed_at}
    if not agreed:
        return EngineEntry(engine, history, None, None)
    price = priced(agreed[max(agreed)])
    return EngineEntry(engine, history, price, drift(price.verdict, engine_tests.production(tx, engine.id)))


def _fits(engine: TestedEngine, languages: tuple[str, str]) -> bool:
    return all(
        ours.lower() in (theirs.lower(), primary_language(theirs)) or theirs.lower() == primary_language(ours)
        for ours, theirs in zip((engine.source_lang, engine.target_lang), languages, strict=True)
    )
