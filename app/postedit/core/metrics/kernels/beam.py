"""The edit table as sacrebleu's TER fills it: only within a beam around the diagonal.

Row i stands for the first i hypothesis words. It has the columns from `rows[i, LOW]` to before
`rows[i, HIGH]`, and column j is at `rows[i, BASE] + j` in a flat table. Around them lies a margin of FAR,
wide enough for the neighbouring rows to read without a test.
"""

import math

import numpy as np

from postedit.core.metrics.kernels import Ints, Longs, inner

BEAM = 25
LOW, HIGH, BASE = 0, 1, 2
FAR = 1 << 29


def table_size(hyp_words: Longs, ref_words: Longs) -> Longs:
    """Enough cells for any table of these sides."""
    return (hyp_words + 1) * (2 * BEAM + 8) + 8 * ref_words


@inner
def lay_out(n: int, m: int, rows: Longs) -> int:
    """Fill `rows` for n hypothesis and m reference words, and give the size of the table."""
    ratio = m / n
    beam = math.ceil(ratio / 2 + BEAM) if ratio / 2 > BEAM else BEAM
    for i in range(1, n + 1):
        diagonal = math.floor(i * ratio)
        rows[i, LOW], rows[i, HIGH] = max(0, diagonal - beam), min(m + 1, diagonal + beam)
    rows[n, HIGH] = m + 1
    rows[0, LOW], rows[0, HIGH] = 0, rows[1, HIGH]
    size = 0
    for i in range(n + 1):
        rows[i, BASE] = size + 1 - rows[max(i - 1, 0), LOW]
        size = rows[i, BASE] + rows[min(i + 1, n), HIGH] + 1
    return size


@inner
def fill_forward(hyp: Ints, ref: Ints, rows: Longs, known: Ints, table: Ints, first: int, last: int) -> None:
    """Fill the rows after `first` up to `last` with the cost from the start. Row `first` is in `known`."""
    for i in range(first + 1, last + 1):
        low, high, word = rows[i, LOW], rows[i, HIGH], hyp[i - 1]
        source = known if i == first + 1 else table
        cost = FAR
        if low == 0:
            cost = source[rows[i - 1, BASE]] + 1
            table[rows[i, BASE]] = cost
            low = 1
        above = source[rows[i - 1, BASE] + low - 1 :]
        row, words = table[rows[i, BASE] + low :], ref[low - 1 : high - 1]
        for j in range(len(words)):
            cost = min(cost + 1, min(above[j] + (words[j] != word), above[j + 1] + 1))
            row[j] = cost


@inner
def fill_backward(hyp: Ints, ref: Ints, rows: Longs, table: Ints, first: int, last: int) -> None:
    """Fill the rows before `last` down to `first` with the cost of reaching the end."""
    for i in range(last - 1, first - 1, -1):
        low, high, word = rows[i, LOW], rows[i, HIGH], hyp[i]
        cost = FAR
        if high > len(ref):
            high = len(ref)
            cost = table[rows[i + 1, BASE] + high] + 1
            table[rows[i, BASE] + high] = cost
        below, row, words = table[rows[i + 1, BASE] + low :], table[rows[i, BASE] + low :], ref[low:high]
        for back in range(len(words) - 1, -1, -1):
            j = np.uint32(back)
            cost = min(cost + 1, min(below[j + 1] + (words[j] != word), below[j] + 1))
            row[j] = cost


@inner
def cost_through(rows: Longs, forward: Ints, backward: Ints, i: int) -> int:
    """The distance, from the two costs of the cells in row i."""
    start, end = rows[i, BASE] + rows[i, LOW], rows[i, BASE] + rows[i, HIGH]
    before, after = forward[start:end], backward[start:end]
    cost = 2 * FAR
    for j in range(len(before)):
        cost = min(cost, before[j] + after[j])
    return cost


@inner
def trace(hyp: Ints, ref: Ints, rows: Longs, forward: Ints, partner: Ints, anchor: Ints) -> None:
    """Read the alignment off a full table.

    `partner` gets the reference word of each hypothesis word, or -1. `anchor` gets, for each reference
    word, its hypothesis word or else the one before. From the end, ties go to pairing two words, then to
    leaving out the hypothesis's.
    """
    i, j = len(hyp), len(ref)
    while i > 0:
        cost, above = forward[rows[i, BASE] + j], rows[i - 1, BASE] + j
        if j > 0 and cost == forward[above - 1] + (hyp[i - 1] != ref[j - 1]):
            i -= 1
            j -= 1
            partner[i], anchor[j] = j, i
        elif cost == forward[above] + 1:
            i -= 1
            partner[i] = -1
        else:
            j -= 1
            anchor[j] = i - 1
    for rest in range(j):
        anchor[rest] = -1
