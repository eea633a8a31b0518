"""What past work says about each word: how often it was edited, how usual it is, what it translates."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

from postedit.analysis.estimates.words import Hashes, Words, joined, token_pairs
from postedit.analysis.statistics import Codes, Floats

Singles = NDArray[np.float32]

_SMOOTHING = 4
"""A word's edit rate starts as if it had been seen this often, at the overall rate."""
_SOURCE, _SOURCE_PAIR, _SOURCE_STEM, _WORD, _PAIR, _TRIPLE, _STEM, _ENDINGS, _MT = range(1, 10)


def changed(before: list[int], after: list[int]) -> NDArray[np.bool_]:
    """Which tokens are not in the longest sequence that the two texts share."""
    gone = np.zeros(len(before), bool)
    gone[[step.src_pos for step in LCSseq.editops(before, after) if step.tag == "delete"]] = True
    return gone


def edited_tokens(mt: Words, post_edits: Words) -> NDArray[np.bool_]:
    texts = (np.split(words.ids, words.starts[1:]) for words in (mt, post_edits))
    return np.concatenate([changed(old.tolist(), new.tolist()) for old, new in zip(*texts, strict=True)])


@dataclass(frozen=True)
class Counts:
    """Three hash tables. They can be subtracted, which takes some segments' evidence out again."""

    seen: Singles
    edits: Singles
    together: Singles
    """How often a source stem and a stem of the post-edit were in one segment."""
    rate: float
    """The share of all MT words that were edited."""

    @classmethod
    def of(
        cls,
        source: Words,
        mt: Words,
        post_edit: Words,
        edited: NDArray[np.bool_],
        like: "Counts | None" = None,
    ) -> "Counts":
        size = len(like.seen) if like else min(40 * len(mt.ids), 2**22) | 1
        seen, edits, together = np.zeros((3, size), np.float32)
        one = np.float32(1)
        for keys in (*_source_keys(source), *_target_keys(post_edit), *_mt_keys(mt)):
            np.add.at(seen, _slots(keys, size), one)
        for keys in _mt_keys(mt):
            np.add.at(edits, _slots(keys[edited], size), one)
        shares = mt.mean(edited)[source.owners].astype(np.float32)
        for keys in _source_keys(source):
            np.add.at(edits, _slots(keys, size), shares)
        for left, right in token_pairs(source, post_edit):
            np.add.at(together, _slots(joined(source.stems[left], post_edit.stems[right]), size), one)
        return cls(seen, edits, together, float(edited.mean()))

    def __sub__(self, part: "Counts") -> "Counts":
        return Counts(
            self.seen - part.seen, self.edits - part.edits, self.together - part.together, self.rate
        )

    def evidence(self, source: Words, mt: Words) -> tuple[Floats, Floats]:
        """A row for each word of the source, and one for each word of the MT."""
        source_seen = [self._seen(keys) for keys in _source_keys(source)]
        mt_seen = [self._seen(keys) for keys in _target_keys(mt)]
        source_link, mt_link = np.zeros(len(source.ids), np.float32), np.zeros(len(mt.ids), np.float32)
        for left, right in token_pairs(source, mt):
            both = self.together[_slots(joined(source.stems[left], mt.stems[right]), len(self.together))]
            first, second = source_seen[-1][left], mt_seen[-1][right]
            dice = 2 * np.minimum(both, np.minimum(first, second)) / (first + second + 2)
            np.maximum.at(source_link, left, dice)
            np.maximum.at(mt_link, right, dice)

        def rows(seen: list[Singles], keys: list[Hashes], link: Singles, stems: Singles) -> Floats:
            unexplained = (1 - link) * stems / (stems + _SMOOTHING)
            rates = map(self._edit_rate, keys)
            return np.column_stack([*map(np.log1p, seen), *(n == 0 for n in seen), *rates, link, unexplained])

        return (
            rows(source_seen, _source_keys(source), source_link, source_seen[-1]),
            np.column_stack(
                [rows(mt_seen, _mt_keys(mt), mt_link, mt_seen[-1]), mt.traits, mt.found_in(source)]
            ),
        )

    def _seen(self, keys: Hashes) -> Singles:
        return self.seen[_slots(keys, len(self.seen))]

    def _edit_rate(self, keys: Hashes) -> Singles:
        edits = self.edits[_slots(keys, len(self.edits))]
        return np.asarray((edits + _SMOOTHING * self.rate) / (self._seen(keys) + _SMOOTHING))


def _slots(keys: Hashes, size: int) -> Codes:
    return (keys % np.uint64(size)).astype(np.intp)


def _source_keys(words: Words) -> list[Hashes]:
    """Stems come last, here and in `_target_keys`."""
    pairs = joined(words.before(words.ids), words.ids)
    return [joined(words.ids, _SOURCE), joined(pairs, _SOURCE_PAIR), joined(words.stems, _SOURCE_STEM)]


def _target_keys(words: Words) -> list[Hashes]:
    pairs = joined(words.before(words.ids), words.ids)
    return [
        joined(words.ids, _WORD),
        joined(pairs, _PAIR),
        joined(joined(pairs, words.after(words.ids)), _TRIPLE),
        joined(joined(words.before(words.endings), words.endings), _ENDINGS),
        joined(words.stems, _STEM),
    ]


def _mt_keys(words: Words) -> list[Hashes]:
    own = joined(words.ids, _MT)
    return [
        own,
        joined(words.before(words.ids), own),
        joined(own, words.after(words.ids)),
        joined(joined(words.endings, _ENDINGS), _MT),
    ]
