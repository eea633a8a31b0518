"""Word alignments, and how far they show a translation to depart from the order of its source."""

import re
from importlib.util import find_spec
from itertools import pairwise

from threadpoolctl import threadpool_limits

from postedit.analysis.estimates.words import MOST_TOKENS, STEM_LETTERS, Tokens

Links = list[tuple[int, int]]
"""The places of a source word and a target word, from 0."""

_ROUNDS = 2
"""On a few hundred sentences, more rounds give no better links."""
_PHARAOH = re.compile(r"(?:[0-9]{1,6}+-[0-9]{1,6}+(?:\s++|$))*+")


def parsed(line: str) -> Links | None:
    """Links as aligners write them, such as `0-0 1-2 2-1`; None for anything else."""
    if not _PHARAOH.fullmatch(line.strip()):
        return None
    return [(int(left), int(right)) for left, _, right in (link.partition("-") for link in line.split())]


def fragmentation(links: Links) -> float:
    """The share of the joints of the source, its two ends included, at which the translation jumps.

    This is the chunk loss of Neubig, Watanabe and Mori (2012) for the source's own order, over the words
    that have a link. It is 0 where the order is kept.
    """
    spans: dict[int, tuple[int, int]] = {}
    for source, target in sorted(links):
        spans[source] = (spans.get(source, (target,))[0], target)
    ranks = {span: rank for rank, span in enumerate(sorted(set(spans.values())))}
    order = [-1, *(ranks[span] for span in spans.values()), len(ranks)]
    return sum(after - before not in (0, 1) for before, after in pairwise(order)) / (len(order) - 1)


def has_aligner() -> bool:
    """Thot has no wheel for ARM processors under Linux or Windows, so it is not installed there."""
    return find_spec("thot") is not None


def aligned(sources: Tokens, targets: Tokens) -> list[Links]:
    """fast_align (Dyer et al. 2013) on these texts alone, in both directions; a link needs both to agree."""
    source, target = (
        [[word[:STEM_LETTERS] for word in text[:MOST_TOKENS]] for text in texts]
        for texts in (sources, targets)
    )
    return [
        [(here, there) for here, there in enumerate(forth) if there >= 0 and back[there] == here]
        for forth, back in zip(_partners(source, target), _partners(target, source), strict=True)
    ]


def _partners(texts: Tokens, others: Tokens) -> list[list[int]]:
    """For each word of each text, its place in the other text, or -1."""
    from thot.alignment import FastAlignModel

    model = FastAlignModel()
    model.variational_bayes = True
    for other, text in zip(others, texts, strict=True):
        model.add_sentence_pair(other, text)
    # Several threads would add the counts up in another order each time.
    with threadpool_limits(1, "openmp"):
        model.start_training()
        for _ in range(_ROUNDS):
            model.train()
        model.end_training()
        found = model.get_best_alignments(others, texts)
    return [[place - 1 for place in links.to_list()] for _, links in found]
