"""Pairing equal words wherever they stand, for METEOR and the error classes."""

from postedit.core.metrics.kernels import Ints, Longs, compiled

FREE, BARRED = -1, -2


@compiled
def match_words(forms: Ints, pairs: Longs, latest: Ints, earlier: Ints, partners: Ints, at: Longs) -> None:
    """Give FREE words of equal form each other's place in `partners`, the last with the last.

    Pair k has its hypothesis words from `at[k]`, then its reference words. `latest` has a -1 for each form.
    """
    for k in range(len(pairs)):
        hyp, ref = forms[pairs[k, 0] : pairs[k, 1]], forms[pairs[k, 2] : pairs[k, 3]]
        of_hyp, of_ref = partners[at[k] :], partners[at[k] + len(hyp) :]
        for j in range(len(ref)):
            if of_ref[j] == FREE:
                earlier[j], latest[ref[j]] = latest[ref[j]], j
        for i in range(len(hyp) - 1, -1, -1):
            j = latest[hyp[i]]
            if of_hyp[i] == FREE and j >= 0:
                of_hyp[i], of_ref[j], latest[hyp[i]] = j, i, earlier[j]
        for j in range(len(ref)):
            latest[ref[j]] = -1
