"""What is read from a large file is kept on disk. Here every stored file counts as large."""

import random
from dataclasses import replace

import msgspec
import pytest

from postedit.core.disk_list import DiskList
from postedit.core.errors import InputError, LimitError
from postedit.core.projects import segments
from postedit.core.projects.segments import StreamedFile
from postedit.formats.io import encoding, limits
from postedit.formats.reading import read_documents, read_work
from tests.support.sample_files import EN_DE, file, read, sample, texts, xliff


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr(segments, "LARGE_BYTES", 0)
    monkeypatch.setattr("postedit.core.disk_list.FEW", 2)


def stored(one):
    return StreamedFile(one.name, one.size, one.chunks)


def outcome(one):
    try:
        documents = read_documents([one], EN_DE)
    except InputError as error:
        return str(error)
    return [replace(d, original=d.original.data, segments=list(d.segments)) for d in documents]


@pytest.mark.parametrize(
    "one",
    [
        *(sample(format)[0] for format in ("csv", "tsv", "xlsx", "xliff", "tmx")),
        file("t.csv", "id,source,mt,system,topic\n1,A,a,X,law\n2,B,b,X,\n2,B,β,Y,art\n1,A,α,Y,law\n"),
        file("t.csv", "document,source,mt\none,A,a\ntwo,B,b\none,C,c\ntwo,D,d\n"),
        file("t.csv", "source,mt\nA,<major>a</major>\nB,b\n"),
        xliff(
            '<trans-unit id="1"><source>A <g id="1">b</g></source><note>N</note></trans-unit></body></file>'
            '<file source-language="en" target-language="fr"><body><trans-unit id="1"><source>C</source></trans-unit>'
        ),
    ],
)
def test_a_large_file_is_read_like_a_small_one(one):
    assert isinstance(read_documents([stored(one)], EN_DE)[0].segments, DiskList)
    assert outcome(stored(one)) == outcome(one)


def test_a_table_is_read_the_same_wherever_its_text_is_cut(monkeypatch):
    lots = random.Random(0)
    cells = ["a", "ü b", "", '"q"', '"x\ny"', 'say "no"', '"a""b"', "'=1+1", '"open', "😀", "a\rb"]
    for _ in range(300):
        separator, end = lots.choice(",;\t"), lots.choice(["\n", "\r\n", "\r"])
        rows = [["source", "mt"], *(lots.choices(cells, k=2) for _ in range(lots.randint(1, 6)))]
        text = "\n".join(map(separator.join, rows)) + lots.choice(["", "\n", "\n\n"])
        one = file("t.csv", text.replace("\n", end), lots.choice(["utf-8", "utf-8-sig", "utf-16"]))
        whole = outcome(one)
        with monkeypatch.context() as patch:
            patch.setattr(encoding, "PART_CHARACTERS", lots.randint(1, 12))
            assert outcome(stored(one)) == whole, text


def test_finished_work_in_a_large_table_is_read_like_that_in_a_small_one():
    one = file("t.csv", "source,mt,post_edit,time_ms\nA,a,á,100\nB,b,b,200\nTotal,,,300\n")
    assert msgspec.json.encode(read_work([stored(one)])) == msgspec.json.encode(read_work([one]))


@pytest.mark.parametrize("code", ["utf-8", "cp1252"])
def test_the_encoding_is_found_where_the_first_accent_comes_late(monkeypatch, code):
    monkeypatch.setattr(segments, "CHUNK_BYTES", 100)
    last = "Die Tür ist größer als früher, und schöner"
    one = file("t.tsv", "source\tmt\n" + "The door\tDas Tor\n" * 200 + f"Larger\t{last}\n", code)
    assert texts(read(stored(one)))[-1] == ("Larger", last)


@pytest.mark.parametrize("cell", ["a", '"a"'])
def test_a_table_may_have_as_many_rows_as_the_limit_and_no_more(monkeypatch, cell):
    monkeypatch.setattr(limits, "MAX_SEGMENTS", 5)
    assert len(read(stored(file("t.csv", "source\n" + f"{cell}\n" * 5))).segments) == 5
    with pytest.raises(LimitError, match="more than 5 rows"):
        read(stored(file("t.csv", "source\n" + f"{cell}\n" * 6)))
