"""Hypotheses and references as arrays of numbers, the form in which every metric reads them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from postedit.core.errors import InputError, LimitError
from postedit.core.metrics.kernels import Ints, Longs
from postedit.core.options import MeasureOptions
from postedit.core.stems import prefixes, stems
from postedit.core.words import plain, tokenizer

Scores = NDArray[np.float64]
References = Sequence[str | Sequence[str]]
"""For each hypothesis, one reference or several."""

MOST_TOKENS = 100_000
"""In one text. The exact alignment of longer ones takes too much time and memory."""


@dataclass(frozen=True)
class Pairs:
    """Each hypothesis makes a pair with each of its references."""

    ids: Ints
    """All the texts, one after another."""
    bounds: Longs
    """For each pair, where in `ids` its hypothesis starts and ends, then its reference."""
    firsts: Longs
    """The first pair of each hypothesis, and at the end the number of pairs."""
    vocabulary: Sequence[str] = ()
    """The token of each id. Empty where the ids are code points."""
    language: str = ""

    @cached_property
    def hyp_lengths(self) -> Longs:
        return self.bounds[:, 1] - self.bounds[:, 0]

    @cached_property
    def ref_lengths(self) -> Longs:
        return self.bounds[:, 3] - self.bounds[:, 2]

    @cached_property
    def places(self) -> Longs:
        """Where each pair starts in an array with an entry for each word of each pair; then its size."""
        return _offsets(self.hyp_lengths + self.ref_lengths)

    @cached_property
    def longest(self) -> int:
        return int(max(self.hyp_lengths.max(initial=0), self.ref_lengths.max(initial=0)))

    def best(self, scores: Scores | Longs) -> Longs:
        """For each hypothesis, the first of its pairs with the highest score."""
        return np.lexsort((-scores, self.owners))[self.firsts[:-1]]

    @cached_property
    def owners(self) -> Longs:
        """The hypothesis of each pair."""
        return np.repeat(np.arange(len(self.firsts) - 1), np.diff(self.firsts))

    def count(self, marks: NDArray[np.bool_]) -> tuple[Longs, Longs]:
        """How many of each pair's words are marked: in its hypothesis, and in its reference."""
        before = _offsets(marks)
        middle = before[self.places[:-1] + self.hyp_lengths]
        return middle - before[self.places[:-1]], before[self.places[1:]] - middle

    def stem_ids(self, *, guess: bool) -> Ints:
        """`ids` with one id for all forms of a word. With no stemmer, `guess` goes by the first letters."""
        forms = stems(self.vocabulary, self.language) or (prefixes if guess else list)(self.vocabulary)
        return _numbered([forms])[0][self.ids]


def token_pairs(hypotheses: Sequence[str], references: References, options: MeasureOptions) -> Pairs:
    texts, firsts = _texts(hypotheses, references)
    split = tokenizer(options)
    tokens = list(map(split, texts))
    if options.tokenize == "tercom":
        # sacrebleu normalises references twice, which splits `John's.` further than in a hypothesis.
        for pair, owner in enumerate(np.repeat(np.arange(len(hypotheses)), np.diff(firsts)).tolist()):
            reference = len(hypotheses) + pair
            if tokens[reference] != tokens[owner]:
                tokens[reference] = split(" ".join(tokens[reference]))
    ids, vocabulary = _numbered(tokens)
    pairs = Pairs(ids, _bounds(tokens, firsts), firsts, vocabulary, options.target_lang)
    if pairs.longest > MOST_TOKENS:
        raise LimitError(f"a text has {pairs.longest:,} tokens; at most {MOST_TOKENS:,} can be compared")
    return pairs


def character_pairs(hypotheses: Sequence[str], references: References) -> Pairs:
    """Without white space, and with letter case kept."""
    texts, firsts = _texts(hypotheses, references)
    squeezed = ["".join(text.split()) for text in texts]
    code_points = np.frombuffer(bytearray("".join(squeezed), "utf-32-le", "surrogatepass"), np.int32)
    return Pairs(code_points, _bounds(squeezed, firsts), firsts)


def _texts(hypotheses: Sequence[str], references: References) -> tuple[list[str], Longs]:
    if len(hypotheses) != len(references):
        raise InputError(f"there are {len(hypotheses)} texts on one side and {len(references)} on the other")
    groups = [(group,) if isinstance(group, str) else group for group in references]
    if not all(groups):
        raise InputError("a text has no reference to be compared with")
    return list(map(plain, chain(hypotheses, *groups))), _offsets(_lengths(groups))


def _numbered(texts: Sequence[Sequence[str]]) -> tuple[Ints, list[str]]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, chain.from_iterable(texts)), np.int32), list(numbers)


def _bounds(texts: Sequence[Sequence[str]], firsts: Longs) -> Longs:
    starts, hypotheses = _offsets(_lengths(texts)), len(firsts) - 1
    hyp, ref = np.repeat(np.arange(hypotheses), np.diff(firsts)), np.arange(hypotheses, len(texts))
    return np.column_stack([starts[hyp], starts[hyp + 1], starts[ref], starts[ref + 1]])


def _lengths(texts: Sequence[Sequence[str]]) -> Longs:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def _offsets(lengths: Longs | NDArray[np.bool_]) -> Longs:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
