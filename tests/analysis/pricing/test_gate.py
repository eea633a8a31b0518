import random
from decimal import Decimal

import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from postedit.analysis.pricing.gate import gate

lots = random.Random(4)
REFERENCES = [" ".join(f"w{lots.randrange(200)}" for _ in range(lots.randint(5, 20))) for _ in range(200)]


def engine(share_wrong, seed):
    noise = random.Random(seed)
    return [
        " ".join("x" if noise.random() < share_wrong else word for word in text.split())
        for text in REFERENCES
    ]


def test_the_scores_are_sacrebleus():
    mt = engine(0.3, 1)
    found = [figure.value * 100 for figure in gate(mt, REFERENCES, Decimal(50), "en").figures]
    assert found == pytest.approx(
        [metric.corpus_score(mt, [REFERENCES]).score for metric in (TER(), BLEU(), CHRF())]
    )


def test_a_ter_at_the_threshold_passes():
    mt, references = ["a b c d e f g x x x"] * 3, ["a b c d e f g h i j"] * 3
    assert gate(mt, references, Decimal(30), "en").passed
    assert not gate(mt, references, Decimal("29.99"), "en").passed


def test_pairing_finds_a_small_steady_difference_that_the_engines_spread_would_hide():
    in_use = engine(0.3, 1)
    worse = [f"{text} x" if number % 20 == 0 else text for number, text in enumerate(in_use)]
    found = gate(worse, REFERENCES, in_use, "en")
    assert not found.passed
    assert "is clear" in found.finding
    assert "could be chance" in gate(engine(0.3, 2), REFERENCES, in_use, "en").finding
    assert "p\u00a0=\u00a01.000" in gate(in_use, REFERENCES, in_use, "en").finding
