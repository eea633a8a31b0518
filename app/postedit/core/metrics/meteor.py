"""METEOR (Lavie and Agarwal 2007) on exact and stem matches. It uses no synonyms, so it needs no data."""

import numpy as np

from postedit.core.metrics.kernels import Ints, Longs
from postedit.core.metrics.kernels.matching import FREE, match_words
from postedit.core.metrics.pairs import Pairs, Scores

ALPHA, BETA, GAMMA = 0.9, 3.0, 0.5


def match_forms(pairs: Pairs, forms: Ints, partners: Ints) -> Longs:
    """Pair the free words of equal form in `partners`, and give how many links each pair now has."""
    latest = np.full(pairs.kinds, -1, np.int32)
    match_words(forms, pairs.bounds, latest, np.empty(pairs.longest, np.int32), partners, pairs.places)
    return pairs.count(partners >= 0)[0]


def meteor_counts(pairs: Pairs) -> Longs:
    """For each hypothesis, with its best reference: matches, chunks, and the words of both."""
    partners = np.full(pairs.places[-1], FREE, np.int32)
    match_forms(pairs, pairs.ids, partners)
    matches = match_forms(pairs, pairs.stem_ids(guess=False), partners)
    goes_on = np.zeros(len(partners) + 1, np.bool_)
    goes_on[1:-1] = (partners[:-1] >= 0) & (partners[1:] == partners[:-1] + 1)
    goes_on[pairs.places] = False
    chunks = matches - pairs.count(goes_on)[0]
    counts = np.column_stack([matches, chunks, pairs.hyp_lengths, pairs.ref_lengths])
    return counts[pairs.best(meteor_score(counts))]


def meteor_score(counts: Scores | Longs) -> Scores:
    matches, chunks, words, ref_words = np.moveaxis(counts, -1, 0)
    mean = matches / np.where(matches > 0, ALPHA * ref_words + (1 - ALPHA) * words, 1)
    return np.asarray(mean * (1 - GAMMA * (chunks / np.maximum(matches, 1)) ** BETA))
