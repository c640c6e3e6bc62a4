"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np
from scipy import optimize, stats

from tests.lessons.solving import channel, cost, require_same_answers, shown_function


def solve(text, d, trials, hits, other, **_):
    low = optimize.brentq(lambda p: stats.binom.sf(hits - 1, trials, p) - 0.005, 0, 1)
    high = optimize.brentq(lambda p: stats.binom.cdf(other, trials, p) - 0.005, 0, 1)
    return cost(channel(shown_function(text), range(d))), np.log(low / high)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
