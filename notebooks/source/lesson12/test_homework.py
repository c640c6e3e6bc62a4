"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np

import pckv_lib as pk
from tests.lessons.solving import cost, require_same_answers, standard_error


def solve(text, epsilon, g, f, n, padding, t, hit):
    grr = pk.GRR(epsilon, g)
    supports = np.where(np.eye(g), grr.p, grr.q).mean()  # over both values' buckets
    full = np.where(np.arange(t) < padding, np.exp(epsilon), 1)
    full /= full.sum()
    short = np.r_[full[:hit], np.full(t - hit, (1 - full[:hit].sum()) / (t - hit))]
    assert cost([full, short]) < epsilon
    return standard_error(grr.p, supports, n, f), np.log(full / short)[padding - 1]


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
