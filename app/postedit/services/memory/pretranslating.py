"""Looking a whole document up in memories, to pre-translate it or to count its words by band."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from postedit.core.memory.matching import Match
from postedit.core.memory.pretranslation import DraftOptions, offers_of, pretranslated, queries_of
from postedit.core.pricing.prices import PricedSegment
from postedit.core.progress import Progress, silent
from postedit.core.projects.allocation import PlanSegment
from postedit.core.projects.design import LOWEST_THRESHOLD, Design
from postedit.core.projects.segments import MEMORY, Document, Segment
from postedit.core.text.words import count_words
from postedit.services.memory.searching import NONE, Memories


class Analysed(NamedTuple):
    """A segment to work on, before the threshold is chosen."""

    number: int
    words: int
    repeated: bool
    offers: DraftOptions


def best_matches(
    documents: Iterable[Sequence[Segment]], memories: Memories, progress: Progress
) -> list[Match | None]:
    """One for each segment. They do not depend on the threshold, so an analysis holds for any."""
    if not memories.indexes:
        return [None] * sum(map(len, documents))
    asked = [
        (one.locked, query) for own in documents for one, query in zip(own, queries_of(own), strict=True)
    ]
    wanted = list(dict.fromkeys(query for locked, query in asked if not locked))
    found = dict(zip(wanted, memories.matches(wanted, LOWEST_THRESHOLD, 1, progress), strict=True))
    return [None if locked else next(iter(found.get(query, ())), None) for locked, query in asked]


def pretranslate(
    documents: Sequence[Document],
    memories: Memories,
    design: Design,
    *,
    gets_mt: bool,
    progress: Progress = silent,
) -> list[Document]:
    if not design.traits.post_edits:
        return list(documents)
    threshold = design.match_threshold
    memories = memories if threshold else NONE
    matches = iter(best_matches((document.segments for document in documents), memories, progress))
    change, done = partial(pretranslated, threshold=threshold, gets_mt=gets_mt), []
    for document in documents:
        own = list(islice(matches, len(document.segments)))
        changes = any(
            change(one, match) is not one for one, match in zip(document.segments, own, strict=True)
        )
        done.append(document.with_segments(map(change, document.segments, own)) if changes else document)
    return done


def analysed(
    documents: Sequence[Document], memories: Memories, progress: Progress = silent
) -> list[Analysed]:
    matches = best_matches((document.segments for document in documents), memories, progress)
    segments = (segment for document in documents for segment in document.segments)
    found, seen = [], set[str]()
    for number, (segment, match) in enumerate(zip(segments, matches, strict=True), 1):
        if not segment.locked:
            words = count_words(segment.source)
            found.append(Analysed(number, words, segment.source in seen, offers_of(segment, match)))
            seen.add(segment.source)
    return found


def with_matches(
    items: Sequence[PlanSegment], segments: Iterable[Analysed], design: Design, *, gets_mt: bool
) -> list[PlanSegment]:
    """The items as they will be once they are pre-translated."""
    changed = list(items)
    for number, _, _, offers in segments:
        systems = set(items[number - 1].systems) - {MEMORY}
        if offers.match(design.match_threshold, gets_mt=gets_mt):
            systems.add(MEMORY)
        changed[number - 1] = items[number - 1]._replace(systems=tuple(sorted(systems)))
    return changed


def priced(segments: Iterable[Analysed], design: Design, *, gets_mt: bool) -> Iterator[PricedSegment]:
    """As a statement will have them."""
    for number, (_, words, repeated, offers) in enumerate(segments, 1):
        match = offers.match(design.match_threshold, gets_mt=gets_mt) if design.traits.post_edits else None
        has_mt = not (match or design.traits.from_scratch) and (offers.has_mt or gets_mt)
        yield PricedSegment(number, words, has_mt, (match[1] or None) if match else None, repeated)
