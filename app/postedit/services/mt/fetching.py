"""Fetching drafts from MT services. With the trials of prompts, this is where text leaves the workbench."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache

import msgspec

from postedit.core.clock import now
from postedit.core.errors import ConflictError
from postedit.core.mt import prompts
from postedit.core.mt.prompts import Aids, ChatMessage, MtSegment
from postedit.core.mt.records import MtRecord, Refusal, named
from postedit.core.progress import Progress
from postedit.core.projects.segments import Draft
from postedit.core.text.tags import MARKER
from postedit.engines.client import translate
from postedit.engines.connection import Connection
from postedit.engines.languages import Direction, direction
from postedit.services.accounts.access import Actor, audit
from postedit.services.app_context import AppContext
from postedit.services.mt import mt_services
from postedit.services.mt.context import Lookup
from postedit.services.mt.mt_services import System
from postedit.storage import mt

RETENTION = timedelta(days=2)
REFUSALS_BEFORE_STOPPING = 20


@dataclass(frozen=True, slots=True)
class Material:
    """What is to be translated."""

    languages: tuple[str, str]
    passages: Sequence[MtSegment]
    instructions: str
    lookup: Lookup

    def messages(self, prompt: str, passage: MtSegment) -> list[ChatMessage]:
        aids = self.lookup(passage.source) if prompts.uses(prompt, "terms", "matches") else Aids()
        return prompts.messages(prompt, self.languages, self.instructions, passage, aids)


@dataclass(frozen=True, slots=True)
class Fetched:
    texts: Mapping[str, Mapping[str, str]]
    """By system, and then by source."""
    records: Sequence[MtRecord]

    def drafts(self, source: str) -> list[Draft]:
        return [Draft(system, own[source]) for system, own in self.texts.items() if source in own]


@contextmanager
def fetch(
    app: AppContext, actor: Actor, names: Sequence[str], material: Material, progress: Progress
) -> Iterator[Fetched]:
    """The drafts of the services and prompts with these names.

    A repeated source is sent once, in the context where it first comes. What was fetched is kept until the block
    ends well, so that after any failure it is not fetched again.
    """
    material = replace(material, lookup=cache(material.lookup))
    with ExitStack() as stack:
        # Every service is asked for its languages before any is paid for a translation.
        fetches = [
            _Fetch(app, system, stack.enter_context(Connection(system.endpoint)), material)
            for system in mt_services.systems(app, names)
        ]
        for index, one in enumerate(fetches):
            for done in one.run(actor):
                so_far = index * len(one.passages) + done
                progress(so_far, len(fetches) * len(one.passages) if so_far else 0)
    yield Fetched({one.system.name: one.texts for one in fetches}, [one.record() for one in fetches])
    for one in fetches:
        mt.forget(app.db, one.system.service_id, one.digest)


class _Fetch:
    """One system's part."""

    def __init__(self, app: AppContext, system: System, connection: Connection, material: Material) -> None:
        self.app, self.system, self.connection, self.material = app, system, connection, material
        self.direction: Direction = direction(connection, *material.languages)
        self.passages: dict[str, MtSegment] = {}
        for passage in material.passages:
            self.passages.setdefault(passage.source, passage)
        self.texts: dict[str, str] = {}
        self.problems: dict[str, str] = {}
        self.digest = ""

    def run(self, actor: Actor) -> Iterator[int]:
        """How many sources are done, now and then."""
        digest = hashlib.sha256(msgspec.json.encode([self.system.name, self.direction]))
        for source, passage in self.passages.items():
            digest.update(msgspec.json.encode([passage.number, source, self._messages(source)]))
            yield 0  # Looking matches up takes a while, and a job is cancelled where it reports.
        self.digest = digest.hexdigest()
        with self.app.db.read() as tx:
            cached = mt.fetched(tx, self.system.service_id, self.digest)
        self.texts = {source: cached[p.number] for source, p in self.passages.items() if p.number in cached}
        wanted = [source for source in self.passages if source not in self.texts]
        context = ", with their context," if self.system.prompt else ""
        sent = f"{sum(map(len, wanted)):,} characters{context} to {self.system.endpoint.name}"
        with self.app.db.write() as tx:
            audit(tx, actor, "sent text for MT", sent)
        try:
            yield from self._receive(wanted)
        except ConflictError as error:
            advice = ". The MT received so far is kept, so a new attempt continues from there"
            raise ConflictError(f"{error}{advice if self.texts else ''}") from None

    def _receive(self, wanted: Sequence[str]) -> Iterator[int]:
        with closing(translate(self.connection, wanted, self.direction, self._messages)) as arriving:
            for answers in arriving:
                self.problems |= {one.source: one.problem for one in answers if one.problem}
                if texts := {one.source: one.text for one in answers if not one.problem}:
                    numbered = {self.passages[source].number: text for source, text in texts.items()}
                    with self.app.db.write() as tx:
                        mt.keep(tx, self.system.service_id, self.digest, numbered)
                    self.texts |= texts
                if len(self.problems) >= REFUSALS_BEFORE_STOPPING:
                    self._require_most()
                yield len(self.texts) + len(self.problems)
        self._require_most()

    def _require_most(self) -> None:
        """Where most segments fail, the fault is the service's or the prompt's, and not theirs."""
        if len(self.problems) > len(self.texts):
            raise ConflictError(f"{self.system.name} gave no MT for most segments: {named(self._refusals())}")

    def _messages(self, source: str) -> list[ChatMessage]:
        return self.material.messages(self.system.prompt, self.passages[source]) if self.system.prompt else []

    def _refusals(self) -> tuple[Refusal, ...]:
        return tuple(
            Refusal(passage.number, passage.source, self.problems[passage.source])
            for passage in self.material.passages
            if passage.source in self.problems
        )

    def record(self) -> MtRecord:
        system, endpoint = self.system, self.system.endpoint
        remarks = [self.direction.remark] if self.direction.remark else []
        if not self.direction.keeps_tags and any(map(MARKER.search, self.passages)):
            remarks.append(
                f"{system.name} does not support tags in these languages, so its drafts have no tags."
            )
        return MtRecord(
            system.name,
            endpoint.name,
            endpoint.kind,
            endpoint.model,
            self.direction.source,
            self.direction.target,
            now(),
            system.prompt,
            self.material.instructions if prompts.uses(system.prompt, "instructions") else "",
            tuple(remarks),
            self._refusals(),
        )


def sweep(app: AppContext) -> None:
    mt.forget_older(app.db, now() - RETENTION)
