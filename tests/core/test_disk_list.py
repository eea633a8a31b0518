import gc
import random

import pytest

from postedit.core.disk_list import DiskList


@pytest.mark.parametrize("size", [0, 1, 499, 500, 501, 1700])
def test_a_disk_list_gives_what_a_list_gives(size):
    lots = random.Random(size)
    rows = [
        ["ü😀\n\0"[: lots.randint(0, 4)] * lots.randint(0, 90) for _ in range(n % 4)] for n in range(size)
    ]
    kept = DiskList.of(list[str], iter(rows))
    assert (len(kept), list(kept)) == (size, rows)
    assert list(zip(kept, reversed(kept), strict=True)) == list(zip(rows, reversed(rows), strict=True))
    for _ in range(30):
        part = slice(lots.randint(-size, size), lots.randint(-size, size + 5), lots.choice([1, 1, 3, -1]))
        assert list(kept[part][1:]) == rows[part][1:]
    with pytest.raises(IndexError):
        kept[size]


def test_a_slice_outlives_its_list():
    last = DiskList.of(str, "abc")[1:]
    gc.collect()
    assert (last[0], last[-1]) == ("b", "c")
