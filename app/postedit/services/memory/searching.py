"""Matches from several memories at once: stored ones, or files."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from postedit.core.memory.index import Index, build_block
from postedit.core.memory.matching import Match, Query, best_matches
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import File, MemoryEntry
from postedit.services.app_context import AppContext
from postedit.services.memory import entry_files, indexing
from postedit.storage.memory import entries
from postedit.storage.models.memories import Resource

MATCHES = 3
LOWEST_MATCH = 70
"""These two are for the editor and for prompts."""
CANDIDATES = 10
_QUERIES_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Memories:
    indexes: Sequence[Index]
    entries_with: Callable[[Sequence[int]], Mapping[int, MemoryEntry]]

    def candidates(self, query: Query, lowest: int) -> list[int]:
        """The newest first, since it wins among equal matches."""
        return sorted(
            chain(*(index.similar(query, lowest, CANDIDATES) for index in self.indexes)), reverse=True
        )

    def matches(
        self, queries: Sequence[Query], lowest: int, limit: int = 1, progress: Progress = silent
    ) -> Iterator[list[Match]]:
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            progress(start, len(queries))
            batch = queries[start : start + _QUERIES_AT_ONCE]
            candidates = [self.candidates(query, lowest) for query in batch]
            found = self.entries_with(list(chain(*candidates)))
            for query, ids in zip(batch, candidates, strict=True):
                yield best_matches(query, ((one, found[one]) for one in ids if one in found), lowest, limit)


NONE = Memories((), lambda _: {})


def stored(app: AppContext, memories: Iterable[Resource]) -> Memories:
    """For a job or a command, which can wait until every entry is indexed. Glossaries are passed over."""
    ids = [one.id for one in memories if one.kind == "memory"]
    for memory_id in ids:
        indexing.bring_up_to_date(app, memory_id)
    with app.db.read() as tx:
        current = list(filter(None, (tx.get(Resource, memory_id) for memory_id in ids)))
    return at_once(app, current)


def at_once(app: AppContext, memories: Iterable[Resource], timeout: float = -1) -> Memories:
    """For a request. `timeout` is as in `indexing.index_of`."""

    def entries_with(ids: Sequence[int]) -> dict[int, MemoryEntry]:
        with app.db.read() as tx:
            return {one: entries.as_memory_entry(row) for one, row in entries.with_ids(tx, ids).items()}

    return Memories([indexing.index_of(app, one, timeout) for one in memories if one.size], entries_with)


def in_files(files: Sequence[File], languages: tuple[str, str]) -> Memories:
    """With no database."""
    read = entry_files.read(MemoryEntry, files, languages)
    blocks = [indexing.opened_block(build_block(own)) for own, _ in indexing.in_blocks(enumerate(read))]
    return Memories([Index(blocks)] if blocks else [], lambda ids: {one: read[one] for one in ids})
