"""Each system's corpus scores, against independent references and against its post-edits."""

from collections.abc import Iterator
from dataclasses import astuple

from postedit.analysis.report import headings as h
from postedit.analysis.report.study import Study, groups
from postedit.analysis.report.texts import options_for
from postedit.core.results import Block, Need, ResultTable, Rows

_SCORES = tuple(h.number(name.lower(), name, 3) for name in ("BLEU", "chrF", "TER", "NIST", "WER", "METEOR"))
_SCALES = "Higher is better, except for TER and WER. All but NIST are fractions."


def blocks(study: Study) -> Iterator[Block]:
    referenced = study.post_edits.drop_nulls(["mt", "reference"])
    referenced = referenced.unique(["system", "_segment", "mt"], keep="first", maintain_order=True)
    edited = study.post_edits.drop_nulls(["mt", "post_edit"])
    if referenced.is_empty():
        yield Need(
            "Scores against independent references need the MT and a reference column, or a .ref file."
        )
    if edited.is_empty():
        yield Need("Scores against post-edits need the MT and its post-edit.")
    for column, units, title, note in (
        (
            "reference",
            referenced,
            "Against independent references",
            "Each draft counts once, with its first reference.",
        ),
        ("post_edit", edited, "Against the post-edits", "Each post-edit is the reference for its own MT."),
    ):
        if units.is_empty():
            continue

        from postedit.core.metrics.corpus import corpus_scores

        sides = ["mt", column]
        if column == "post_edit" and study.context.measuring.mt_as_reference:
            sides, note = sides[::-1], "The MT is the reference for each post-edit."
        rows: Rows = []
        for system, part in groups(units.select("system", "target_lang", *sides), "system"):
            scores = corpus_scores(
                part[sides[0]].to_list(), part[sides[1]].to_list(), options_for(study, part)
            )
            rows.append((system, part.height, *astuple(scores)))
        yield ResultTable(
            f"against_{column}s", title, (h.SYSTEM, h.UNITS, *_SCORES), rows, f"{note} {_SCALES}"
        )
