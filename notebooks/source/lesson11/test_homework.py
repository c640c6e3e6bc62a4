"""The homework is solved again by another method, from the text that a student is shown."""

from scipy import optimize, stats

from tests.lessons.solving import require_same_answers


def solve(text, b, f, target, padding, n, d):
    def estimate(count, users):
        return padding * (count / users - b) / (0.5 - b)

    honest = n * (f / padding * 0.5 + (1 - f / padding) * b)
    fakes = optimize.brentq(lambda fakes: estimate(honest + fakes, n + fakes) - target, 0, n)
    count = stats.binom(n, b)
    return fakes, estimate(stats.norm.isf(0.05 / d, count.mean(), count.std()), n)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
