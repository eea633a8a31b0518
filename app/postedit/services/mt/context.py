"""What a language model gets beside a segment: its neighbours, and what the glossary and the memory hold for it."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache

from postedit.core.memory.matching import Query
from postedit.core.mt.prompts import Aids, MtSegment
from postedit.core.projects.segments import MemoryEntry, Segment, Term
from postedit.core.text.tags import without_tags
from postedit.core.text.terms import TermFinder
from postedit.services.app_context import AppContext
from postedit.services.memory import project_links, searching
from postedit.services.memory.searching import LOWEST_MATCH, MATCHES, Memories

Lookup = Callable[[str], Aids]

NEIGHBOURS = 2
MOST_TERMS = 50


def passages(documents: Iterable[Sequence[Segment]], used: Container[int], first: int = 1) -> list[MtSegment]:
    """For the `used` segments, which are numbered from `first` across the documents."""
    found = []
    for segments in documents:
        for index in range(len(segments)):
            if first + index in used:
                segment = segments[index]
                before = [one.source for one in segments[max(0, index - NEIGHBOURS) : index]]
                after = [one.source for one in segments[index + 1 : index + 1 + NEIGHBOURS]]
                found.append(
                    MtSegment(first + index, segment.source, before, after, segment.notes, segment.max_length)
                )
        first += len(segments)
    return found


def lookup_in(terms: Sequence[Term], memories: Memories) -> Lookup:
    finder = cache(lambda: TermFinder(terms))
    never = [term for term in terms if term.forbidden and not term.source]

    def look_up(source: str) -> Aids:
        (found,) = memories.matches([Query(source)], LOWEST_MATCH, MATCHES)
        matches = [
            MemoryEntry(without_tags(one.entry.source), without_tags(one.entry.target)) for one in found
        ]
        return Aids([*finder().find(source), *never][:MOST_TERMS], matches)

    return look_up


def project_lookup(app: AppContext, project_id: int) -> Lookup:
    with app.db.read() as tx:
        terms, memories = project_links.terms(tx, project_id), project_links.read_by(tx, project_id, "memory")
    return lookup_in(terms, searching.stored(app, memories))
