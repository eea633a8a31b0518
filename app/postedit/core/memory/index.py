"""Finds the few entries of a large memory that are worth comparing with a segment, or that hold a phrase.

The index is made of blocks that never change. Each is one run of bytes, which is used as it lies, so that a process
reads it from the database and builds nothing. A block holds, for up to `BLOCK_ENTRIES` entries:

- their texts, without tags and letter case;
- an inverted index from features of the source to entries. A look-up counts the segment's rarest features, and
  compares the entries that have most of them;
- bit-sliced signatures (Faloutsos 1985): for each few entries, which runs of one to four characters are in them. A
  search for a phrase reads only the entries whose signature has all of the phrase's runs.

Blocks are stored, so a change to the features or the layout needs a migration that deletes them.
"""

import re
from collections.abc import Iterator, Sequence
from mmap import mmap
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from postedit.core.memory.matching import Query, compared
from postedit.core.projects.segments import MemoryEntry

BLOCK_ENTRIES = 2**15
BLOCK_CHARACTERS = 8_000_000

_POSTINGS_READ = 20_000
_COMPARED = 150
_SHORT = 32
"""In a text of up to so many characters, words are too few to go by."""
_STEM = 7
_GROUP = 8
_SIGNATURE_BITS = 12
_AT_ONCE = 64 * _GROUP
"""Entries whose signatures are made together, which takes about 25 bytes for each character."""
_COLUMNS = ("<i8", "<u4", "<u4", "<u4", "<u4", "<u4", "<u4", "<u2", "u1", "u1")

_HAN = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_THAI_AND_KIN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_HAN_RUNS = re.compile(f"[{_HAN}]+")
# Python's \w leaves out the vowel signs of India's scripts.
_RUNS = re.compile(
    f"([{_HAN}]+)|([{_THAI_AND_KIN}]+)|([^\\s!-/:-@\\[-`{{-~\u2000-\u303f{_HAN}{_THAI_AND_KIN}]+)"
)


def folded(text: str) -> str:
    """The text as it is searched."""
    return compared(text).casefold().replace("\0", "")


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _runs_of(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(max(len(text) - size, 0) + 1)]


def _features(text: str, short: float) -> set[int]:
    """Words, runs of characters where a script has no spaces, and runs across the whole of a short text."""
    found = []
    for han, thai, word in _RUNS.findall(text):
        if word:
            found.append(word[:_STEM])
        else:
            found += _runs_of(han, 2) if han else _runs_of(thai, 5)
    size, longest = (2, short / 3) if _HAN_RUNS.search(text) else (4, short)
    if len(text) <= longest:
        edge = "\n" * (size - 1)
        found += [f"\t{run}" for run in _runs_of(edge + text + edge, size)]
    return set(map(_hash, found))


def _whole(source: str) -> int:
    """With its letter case, so that the same text is not lost among many in another case."""
    return _hash(f"\0{compared(source)}")


def _in_context(source: str, before: str | None) -> int:
    return 0 if before is None else _hash(f"{compared(before)}\0{compared(source)}") or 1


def _signature_bits(text: str) -> Iterator[NDArray[np.uint32]]:
    """For runs of one to four characters: the bit of the run that starts at each place."""
    characters = np.frombuffer(text.encode("utf-32-le", errors="replace"), "<u4")
    mixed = np.zeros(len(characters), np.uint32)
    for offset in range(4):
        following = characters[offset:]
        mixed = (mixed[: len(following)] ^ following) * np.uint32(2654435761)
        yield mixed >> np.uint32(32 - _SIGNATURE_BITS)


def _signatures(texts: Sequence[str]) -> NDArray[np.uint8]:
    """A row for each bit of a signature, and in it a bit for each group of texts."""
    groups = np.repeat(np.arange(len(texts), dtype=np.uint32) // _GROUP, [len(text) for text in texts])
    signatures = np.zeros((int(groups[-1]) + 1) << _SIGNATURE_BITS, bool)
    for bits in _signature_bits("".join(texts)):
        signatures[groups[: len(bits)] << _SIGNATURE_BITS | bits] = True
    return np.packbits(signatures.reshape(-1, 1 << _SIGNATURE_BITS).T, axis=1)


def build_block(entries: Sequence[tuple[int, MemoryEntry]]) -> bytes:
    """Takes up to `BLOCK_ENTRIES` entries, each after its id, in the order of the ids."""
    sources = [folded(entry.source) for _, entry in entries]
    texts = [
        f"{source}\0{folded(entry.target)}\0" for source, (_, entry) in zip(sources, entries, strict=True)
    ]
    encoded = [text.encode(errors="replace") for text in texts]
    wholes = [_whole(entry.source) for _, entry in entries]
    # A match may be longer than the short text that it is found for.
    features = [
        np.fromiter({whole, *_features(source, _SHORT * 1.4)}, np.uint32)
        for source, whole in zip(sources, wholes, strict=True)
    ]
    buckets = 1 << (4 * len(entries) - 1).bit_length()
    in_bucket = np.concatenate(features) & (buckets - 1)
    owners = np.repeat(np.arange(len(entries), dtype=np.uint16), [len(own) for own in features])
    columns: list[Any] = [
        [entry_id for entry_id, _ in entries],
        np.cumsum([0, *map(len, encoded)]),
        [text.index(0) for text in encoded],
        [len(source) for source in sources],
        wholes,
        [_in_context(entry.source, entry.before) for _, entry in entries],
        np.concatenate([[0], np.cumsum(np.bincount(in_bucket, minlength=buckets))]),
        owners[np.argsort(in_bucket, kind="stable")],
        np.hstack([_signatures(texts[at : at + _AT_ONCE]) for at in range(0, len(texts), _AT_ONCE)]),
        np.frombuffer(b"".join(encoded), np.uint8),
    ]
    arrays = [np.asarray(column, kind) for column, kind in zip(columns, _COLUMNS, strict=True)]
    return b"".join(array.tobytes() for array in [np.array([one.size for one in arrays], "<i8"), *arrays])


class Block:
    def __init__(self, data: bytes | mmap) -> None:
        arrays, at = [], 8 * len(_COLUMNS)
        for kind, size in zip(_COLUMNS, np.frombuffer(data, "<i8", len(_COLUMNS)).tolist(), strict=True):
            arrays.append(np.frombuffer(data, kind, size, at))
            at += arrays[-1].nbytes
        self.ids, starts, self.source_sizes, self.lengths, self.wholes, self.contexts, *rest = arrays
        bucket_starts, postings, signatures, texts = rest
        self.data = data
        self.starts = starts + np.uint32(at - texts.size)
        """Of each entry's text in `data`, and of the end of the last."""
        self.mask = len(bucket_starts) - 2
        self.buckets = np.lib.stride_tricks.sliding_window_view(bucket_starts, 2)
        self.postings = postings.data
        self._signatures = signatures.reshape(1 << _SIGNATURE_BITS, -1)

    def holding(self, phrase: bytes, bits: NDArray[np.uint32], *, in_source: bool) -> Iterator[int]:
        groups = np.flatnonzero(np.unpackbits(np.bitwise_and.reduce(self._signatures[bits])))[::-1] * _GROUP
        starts, ends = self.starts[groups], self.starts[np.minimum(groups + _GROUP, len(self.ids))]
        for first, start, end in zip(groups.tolist(), starts.tolist(), ends.tolist(), strict=True):
            if phrase in (text := self.data[start:end]):
                sides = text.split(b"\0")
                for index in reversed(range(len(sides) // 2)):
                    if phrase in sides[2 * index + 1] or (in_source and phrase in sides[2 * index]):
                        yield int(self.ids[first + index])


class Index:
    """One memory's blocks, the oldest first."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        sizes = [len(block.ids) for block in blocks]
        self._firsts = np.cumsum([0, *sizes])[:-1]
        self._lengths = np.concatenate([np.zeros(0, np.uint32), *(block.lengths for block in blocks)])
        self._wholes = np.concatenate([np.zeros(0, np.uint32), *(block.wholes for block in blocks)])
        self._contexts = np.concatenate([np.zeros(0, np.uint32), *(block.contexts for block in blocks)])

    def similar(self, query: Query, lowest: int, limit: int) -> list[int]:
        """The ids of entries that may match at `lowest` per cent or more, the likeliest first."""
        text = folded(query.source)
        if not (text and self._blocks):
            return []
        whole = _whole(query.source)
        places, scores = self._sharing_features(text, whole)
        lengths = self._lengths[places]
        closeness = np.minimum(lengths, len(text)) / np.maximum(lengths, len(text))
        scores = np.where(closeness * 100 >= lowest - 1, scores * closeness, 0)
        # However often a source is repeated, the entry in the same context comes first, and then the newest.
        same = np.flatnonzero(self._wholes[places] == whole)
        scores[same] = 1e9 + places[same]
        if context := _in_context(*query):
            scores[same[self._contexts[places[same]] == context]] += 1e9
        best = np.argpartition(-scores, min(_COMPARED, len(scores)) - 1)[:_COMPARED] if len(scores) else same
        best = best[scores[best] > 0]
        places = places[best[np.lexsort((-places[best], -scores[best]))]]
        numbers = np.searchsorted(self._firsts, places, "right") - 1
        found = [
            (self._blocks[number], index)
            for number, index in zip(numbers.tolist(), (places - self._firsts[numbers]).tolist(), strict=True)
        ]
        sources = [
            block.data[(start := block.starts.item(index)) : start + block.source_sizes.item(index)].decode()
            for block, index in found
        ]
        closest = process.extract(
            text,
            sources,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=(lowest - 1) / 100,
            limit=limit,
        )
        return [found[at][0].ids.item(found[at][1]) for _, _, at in closest]

    def holding(self, phrase: str, *, in_source: bool = True) -> Iterator[int]:
        """The ids of all entries that hold the phrase, in any letter case, the newest first."""
        if text := folded(phrase):
            bits = np.concatenate(list(_signature_bits(text)))
            for block in reversed(self._blocks):
                yield from block.holding(text.encode(errors="replace"), bits, in_source=in_source)

    def _sharing_features(self, text: str, whole: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The places of the entries that have any of the text's rarest features, and the sum of their weights."""
        features = np.array([whole, *_features(text, _SHORT)])
        ranges = np.array([block.buckets[features & block.mask] for block in self._blocks], np.int64)
        sizes = ranges[:, :, 1] - ranges[:, :, 0]
        frequencies = sizes.sum(axis=0)
        rarest = 1 + np.argsort(frequencies[1:], kind="stable")
        affordable = np.searchsorted(np.cumsum(frequencies[rarest]), _POSTINGS_READ)
        chosen = np.concatenate([[0], rarest[: max(int(affordable), 3)]])
        postings = b"".join(
            [
                block.postings[start:end]
                for block, own in zip(self._blocks, ranges[:, chosen].tolist(), strict=True)
                for start, end in own
            ]
        )
        # The weight goes into the last four bits, so that one plain sort brings each entry's together.
        weights = np.clip(np.log(len(self._lengths) / (frequencies[chosen] + 1)), 1, 15).astype(np.int64)
        offsets = np.repeat((self._firsts[:, None] << 4 | weights).astype(np.int32), sizes[:, chosen].ravel())
        packed = np.sort(offsets + (np.frombuffer(postings, "<u2").astype(np.int32) << 4))
        places = packed >> 4
        lasts = np.flatnonzero(np.diff(places, append=-1))
        sums = np.diff(np.cumsum(packed & 15)[lasts], prepend=0)
        return places[lasts].astype(np.int64), sums.astype(np.float64)
