"""Word alignments, and how far they show a translation to depart from the order of its source."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from postedit.analysis.estimates.words import Words, token_pairs
from postedit.analysis.statistics import Codes

Links = list[tuple[int, int]]
"""The places of a source word and a target word, from 0."""

_ROUNDS = 5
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


def aligned(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> list[Links]:
    """IBM Model 1 on these texts alone, in both directions; a link needs both to agree."""
    source, target = Words.of(sources), Words.of(targets)
    left, right = map(np.concatenate, zip(*token_pairs(source, target), strict=True))
    first, second = (np.unique(words.stems, return_inverse=True)[1] for words in (source, target))
    width = second.max() + 1
    kinds, kind = np.unique(first[left] * width + second[right], return_inverse=True)
    # A mild pull to the diagonal, without which repeated words would be linked by lot.
    near = np.exp(-2 * np.abs(source.places[left] - target.places[right]))

    def best(given: Codes, token: Codes) -> "np.ndarray[tuple[int], np.dtype[np.bool_]]":
        chances = np.ones(len(kinds))
        for _ in range(_ROUNDS):
            shares = chances[kind] * near
            counts = np.bincount(kind, shares / np.bincount(token, shares)[token])
            chances = counts / (np.bincount(given, counts) + 1)[given]
        shares, most = chances[kind] * near, np.zeros(token.max() + 1)
        np.maximum.at(most, token, shares)
        return np.asarray(shares == most[token])

    agreed = best(kinds // width, right) & best(kinds % width, left)
    left, right = left[agreed], right[agreed]
    texts = source.owners[left]
    links: list[Links] = [[] for _ in sources]
    places = (texts, left - source.starts[texts], right - target.starts[texts])
    for text, here, there in np.column_stack(places).tolist():
        links[text].append((here, there))
    return links
