"""Word-level Levenshtein distance, 64 cells at a time (Myers 1999, in Hyyrö's 2003 form).

The table is cut into strips of 64 reference words. Between strips runs `steps`: for each hypothesis word,
by how much the table's cell differs from that of the word before.
"""

import numpy as np
from numpy.typing import NDArray

from postedit.core.metrics.kernels import Bits, Ints, Longs, compiled, inner

Steps = NDArray[np.int8]

STRIP = 64
MATCHED, SUBSTITUTED, UNPAIRED = 0, 1, 2
_NONE, _ONE = np.uint64(0), np.uint64(1)


@inner
def _strip(hyp: Ints, ref: Ints, masks: Bits, steps: Steps, trail: Bits) -> None:
    """Take `steps` across up to 64 reference words. `masks` has a zero for each word of the vocabulary.

    For hypothesis word i, `trail[2i]` marks the cells equal to their diagonal neighbour, and `trail[2i + 1]`
    those that are one more than the cell of the reference word before.
    """
    for j in range(len(ref)):
        masks[ref[j]] |= _ONE << np.uint64(j)
    last = np.uint64(len(ref) - 1)
    rises, falls = ~_NONE, _NONE
    for i in range(len(hyp)):
        up, down = np.uint64(steps[i] > 0), np.uint64(steps[i] < 0)
        equal = masks[np.uint32(hyp[i])] | down
        level = (((equal & rises) + rises) ^ rises) | equal | falls
        ups, downs = falls | ~(level | rises), level & rises
        steps[i] = np.int64((ups >> last) & _ONE) - np.int64((downs >> last) & _ONE)
        ups, downs = (ups << _ONE) | up, (downs << _ONE) | down
        rises, falls = downs | ~(level | ups), ups & level
        trail[2 * i], trail[2 * i + 1] = level, rises
    for j in range(len(ref)):
        masks[ref[j]] = _NONE


@inner
def distance(hyp: Ints, ref: Ints, masks: Bits, steps: Steps, trail: Bits) -> int:
    for i in range(len(hyp)):
        steps[i] = 1
    for start in range(0, len(ref), STRIP):
        _strip(hyp, ref[start : start + STRIP], masks, steps, trail)
    total = len(ref)
    for i in range(len(hyp)):
        total += steps[i]
    return total


@inner
def _align(
    hyp: Ints, ref: Ints, masks: Bits, steps: Steps, trail: Bits, hyp_fate: Ints, ref_fate: Ints
) -> None:
    """Only the steps between strips are kept; each strip is worked out again on the way back."""
    n = len(hyp)
    strips = (len(ref) + STRIP - 1) // STRIP
    for i in range(n):
        steps[i] = 1
    for strip in range(1, strips):
        for i in range(strip * n, (strip + 1) * n):
            steps[i] = steps[i - n]
        _strip(hyp, ref[(strip - 1) * STRIP : strip * STRIP], masks, steps[strip * n :], trail)
    i, j = n - 1, len(ref) - 1
    for strip in range(strips - 1, -1, -1):
        start = strip * STRIP
        _strip(hyp, ref[start : start + STRIP], masks, steps[strip * n :], trail)
        while i >= 0 and j >= start:
            cell = _ONE << np.uint64(j - start)
            if hyp[i] == ref[j] or not trail[2 * i] & cell:
                hyp_fate[i] = ref_fate[j] = MATCHED if hyp[i] == ref[j] else SUBSTITUTED
                i -= 1
                j -= 1
            elif trail[2 * i + 1] & cell:
                j -= 1
            else:
                i -= 1


@compiled
def align_pairs(
    ids: Ints, pairs: Longs, masks: Bits, steps: Steps, trail: Bits, fates: Ints, at: Longs
) -> None:
    """Mark the words that a cheapest alignment pairs, in `fates`, which starts as all UNPAIRED.

    Pair k has its hypothesis words from `at[k]`, then its reference words. Read from the end, ties go to
    pairing two words, then to leaving out the reference's: the choice of Hjerson (Popović 2011).
    """
    for k in range(len(pairs)):
        hyp, ref = ids[pairs[k, 0] : pairs[k, 1]], ids[pairs[k, 2] : pairs[k, 3]]
        _align(hyp, ref, masks, steps, trail, fates[at[k] :], fates[at[k] + len(hyp) :])
