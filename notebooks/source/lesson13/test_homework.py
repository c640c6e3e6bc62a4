"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np
from scipy import integrate, optimize, stats

from tests.lessons.solving import require_same_answers


def solve(text, d, k, epsilon, sigma, alarms):
    # The sum of all the counts is sufficient.
    absent, present = (stats.norm(centre, sigma * np.sqrt(d * k)) for centre in (0, d * k))

    def excess(y):
        return present.pdf(y) - np.exp(epsilon) * absent.pdf(y)

    far = 20 * absent.std()
    start = optimize.brentq(excess, 0, far / 2)
    delta = integrate.quad(excess, start, far, epsabs=0, epsrel=1e-9)[0]
    return delta, present.sf(absent.isf(alarms))


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
