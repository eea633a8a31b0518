"""The HTER that studies published, from their texts."""

import pytest

import postedit
from tests.support.public_data import public
from tests.support.text_pairs import lines, table


@pytest.mark.parametrize("languages", ["en-de", "en-zh", "ne-en"])
def test_mlqe_pe_is_reproduced_on_white_space_tokens(languages):
    files = [public(f"mlqe-pe/{languages}/dev.{side}") for side in ("src", "mt", "pe")]
    capped = [min(row["hter"], 1) for row in postedit.measure(files, tokenize="none")]
    assert capped == pytest.approx(list(map(float, lines(f"mlqe-pe/{languages}/dev.hter"))), abs=1e-6)


def test_pets_own_table_is_reproduced_on_tercom_tokens():
    header, *cells = table("pet/examples/antonio.table")
    published = [dict(zip(header, row, strict=True)) for row in cells]
    rows = postedit.measure(
        [{"mt": row["MT"], "post_edit": row["PE"]} for row in published], tokenize="tercom"
    )
    assert len(rows) == 50
    assert [row["hter"] for row in rows] == pytest.approx([float(row["hter"]) for row in published], abs=1e-5)
    for ours, theirs in {"hter_edits": "hter_errors", "hter_words": "hter_words"}.items():
        assert [row[ours] for row in rows] == [float(row[theirs]) for row in published]


def test_iwslt_2019_is_reproduced_as_far_as_sacrebleu_does_with_the_mt_as_reference():
    rows = table("effort-tables/iwslt2019/ann0")[:300]
    ours = postedit.hter(
        [row[31] for row in rows], [row[32] for row in rows], tokenize="tercom", mt_as_reference=True
    )
    assert sum(abs(hter - float(row[34])) < 1e-6 for hter, row in zip(ours, rows, strict=True)) == 262


def test_pets_own_operations_are_reproduced_from_its_log():
    header, *cells = table("pet/examples/antonio.table")
    rows = postedit.measure(public("pet/examples/antonio.per"), tokenize="tercom")
    # tercom names an operation for what the MT did, so its insertion is the translator's deletion.
    names = {
        "deletions": "hter_ins",
        "insertions": "hter_del",
        "substitutions": "hter_sub",
        "shifts": "hter_shift",
    }
    for ours, theirs in names.items():
        assert [row[ours] for row in rows] == [float(row[header.index(theirs)]) for row in cells]
