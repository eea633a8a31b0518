"""Adding drafts from MT services to documents. This is the only place where text leaves the workbench."""

import hashlib
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import count

import msgspec

from postedit.core.clock import now
from postedit.core.errors import InputError
from postedit.core.progress import Progress
from postedit.core.segments import Document, Draft, Segment
from postedit.engines.client import translate
from postedit.engines.protocol import Endpoint
from postedit.services import mt_keys
from postedit.services.access import Actor, audit
from postedit.services.workbench import Workbench
from postedit.storage import mt
from postedit.storage.models.mt import MtService

KEPT = timedelta(days=2)


@contextmanager
def with_drafts(
    bench: Workbench,
    actor: Actor,
    documents: Sequence[Document],
    used: Container[int],
    names: Sequence[str],
    languages: tuple[str, str],
    progress: Progress,
) -> Iterator[Sequence[Document]]:
    """The documents with each service's draft of the `used` segments, which are numbered from 1 across them.

    A repeated source is sent once. What was fetched is kept until the block ends well, so that after any
    failure it is not fetched again.
    """
    services = _named(bench, names)
    if not services:
        yield documents
        return
    segments = enumerate((segment for document in documents for segment in document.segments), 1)
    sources = list(dict.fromkeys(segment.source for place, segment in segments if place in used))
    order = hashlib.sha256(msgspec.json.encode([languages, sources])).hexdigest()
    numbers = {source: number for number, source in enumerate(sources)}
    found: dict[str, dict[int, str]] = {}
    for service in services:
        with bench.db.write() as tx:
            own = found[service.name] = mt.fetched(tx, service.id, order)
            wanted = [source for source in sources if numbers[source] not in own]
            audit(tx, actor, "sent text for MT", f"{sum(map(len, wanted)):,} characters to {service.name}")
        key = mt_keys.unseal(bench.settings, service.sealed_key, service.name)
        endpoint = Endpoint(service.name, service.kind, service.url, key, service.region, service.model)
        for batch in translate(endpoint, wanted, *languages):
            texts = {numbers[source]: text for source, text in batch.items()}
            with bench.db.write() as tx:
                mt.keep(tx, service.id, order, texts)
            own |= texts
            progress(sum(map(len, found.values())), len(sources) * len(services))

    places = count(1)

    def drafted(segment: Segment) -> Segment:
        if next(places) not in used:
            return segment
        added = (Draft(name, own[numbers[segment.source]]) for name, own in found.items())
        return msgspec.structs.replace(segment, drafts=(*segment.drafts, *added))

    yield [replace(document, segments=tuple(map(drafted, document.segments))) for document in documents]
    with bench.db.write() as tx:
        mt.forget(tx, order)


def sweep(bench: Workbench) -> None:
    with bench.db.write() as tx:
        mt.forget_older(tx, now() - KEPT)


def _named(bench: Workbench, names: Sequence[str]) -> list[MtService]:
    with bench.db.read() as tx:
        known = {service.name: service for service in mt.services(tx)}
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"there is no MT service named {unknown[0]!r}; there are: {', '.join(known) or 'none'}"
        )
    return [known[name] for name in dict.fromkeys(names)]
