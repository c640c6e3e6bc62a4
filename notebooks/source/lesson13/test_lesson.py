"""Lesson 13's theorem is about the function that it shows, and its formula is the library's."""

import pytest

import pckv_lib as pk
from pckv_lib.mechanisms.gaussian import least_delta
from tests.lessons.running import run


def test_the_theorem_assumes_only_that_a_set_is_a_set_and_gives_the_library_s_delta():
    names = run(13, until="def zcdp_epsilon")
    steps = [names[name] for name in ("loss", "lower_part", "upper_part", "rises", "total_loss")]
    assert all(step.proved for step in steps)
    assert [len(step.given) for step in steps] == [0, 0, 1, 0, 0]
    assert "1_S(y) <= 1" in str(names["upper_part"].given)
    proved = float(names["upper_part"].last.subs({names["epsilon"]: 2, names["mu"]: 3}).evalf())
    assert proved == pytest.approx(least_delta(2, 3)) == names["least_delta"](2, 3)
    assert names["exact_epsilon"](1, 1e-5) == pytest.approx(4.377178, abs=5e-7)
    assert names["zcdp_epsilon"](0.5, 1e-5) == pytest.approx(5.298526, abs=5e-7)


def test_the_textbook_sigma_keeps_its_promise_up_to_a_budget_of_8():
    count = run(13, until="def textbook_count")["textbook_count"]
    verdicts = [pk.verify(count, [0, 1], epsilon=budget, delta=1e-5) for budget in (1, 8, 9, 10)]
    assert [verdict.private for verdict in verdicts] == [True, True, False, False]
    assert verdicts[-1].least_delta == pytest.approx(2.3e-5, abs=5e-7)


@pytest.mark.parametrize(
    "edit", [("0, sigma,", "0, sigma / 2,"), ("value +", "2 * value +"), (".normal", ".laplace")]
)
def test_other_noise_breaks_the_loss(edit):
    with pytest.raises(pk.ProofError, match=r"\(1\), gaussian on the answer"):
        run(13, until="line_1 =", edit=edit)
