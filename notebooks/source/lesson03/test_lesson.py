"""Lesson 3's theorems are about the function that it shows, and its numbers are right."""

import numpy as np
import pytest

import pckv_lib as pk
from tests.lessons.running import run

COIN = "rng.random() < p"


@pytest.fixture(scope="module")
def names():
    return run(3, "figures.with_still(")


@pytest.mark.parametrize(
    ("edit", "size"),
    [
        (("+ d - 1)", "+ d - 2)"), 2),
        (("rng.integers(1, d)", "rng.integers(d)"), 2),
        ((")) % d", "))"), 2),
        ((COIN, f"{COIN} / (2 if d == 12 else 1)"), 12),
    ],
    ids=["the lesson's own edit", "a lie that may be true", "outside the domain", "at one size"],
)
def test_an_edit_is_refused_with_the_size_and_the_user(edit, size):
    with pytest.raises(pk.ProofError, match=f"grr with d = {size}, a user who holds"):
        run(3, "line_1 =", edit)


def test_every_theorem_is_proved(names):
    assert all(names[step].proved for step in ("private", "unbiased", "of_estimate", "grows"))


def test_the_plain_slider_redraws_and_its_output_holds_a_picture(names):
    slider, image = names["slider"], names["image"]
    before = bytes(image.value)
    slider.value = 2
    assert bytes(image.value) != before
    data, _ = names["figures"].with_still(slider, image)._repr_mimebundle_()
    assert data["image/png"] and "FloatSlider" not in data["text/plain"]


def test_the_numbers_in_the_text():
    assert pk.GRR(1, 4).p == pytest.approx(0.475367, abs=1e-6)
    assert next(d for d in range(2, 101) if pk.GRR(1, d).variance(10_000) > 1 / d**2) == 31
    week = pk.GRR(np.log(4), 7)
    assert (week.p, week.q) == pytest.approx((0.4, 0.1))
    assert np.sqrt(week.variance(10_000, 0.2)) == pytest.approx(0.0115, abs=5e-5)
