"""The homework is solved again by another method, from the text that a student is shown."""

from scipy import stats

from tests.lessons.solving import require_same_answers, shown_function


def solve(text, rows, epsilon, miss, **_):
    class OneScale:
        def laplace(self, centre, scale):
            self.scale = scale
            return centre

    release, rng = shown_function(text), OneScale()
    shift = max(abs(release([extreme] * rows, rng)) for extreme in (-1e9, 1e9))
    assert shift / rng.scale > epsilon
    return shift / rng.scale, 2 * stats.laplace.sf(miss, scale=shift / epsilon)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
