"""`require_report`: one call checks one user's function, whatever its reports look like."""

import math
import re

import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.classroom.exercises import checking
from pckv_lib.classroom.exercises.measures import require_unbiased, require_variance
from pckv_lib.classroom.exercises.reports import require_report


@pytest.fixture
def judged(monkeypatch):
    monkeypatch.setattr(checking, "_OWN", {})

    def judge(answer, inputs=(0, 1), **options):
        pk.exercise("mine")(lambda report, rng: require_report(report, inputs, rng, **options))
        return pk.check("mine", answer)

    return judge


def coin(spend=1.0, exp=np.exp, draw=lambda rng: rng.random(), lie=lambda x: 1 - x):
    return lambda x, e, rng: x if draw(rng) < 1 / (1 + exp(-spend * e)) else lie(x)


def laplace(spend=1.0):
    return lambda x, e, rng: x + rng.laplace(0, 1 / (spend * e))


def beta(rng):
    return rng.beta(1, 1)


def ragged(spend=1.0):
    """A report of any length, with a text and a real number in it."""
    return lambda x, e, rng: ["yes", 1 + beta(rng)] if coin(spend)(x, e, rng) else []


@pytest.mark.parametrize(
    ("answer", "model", "praise"),
    [
        (lambda x, e, rng: x ^ int(rng.random() * (1 + np.exp(e)) < 1), coin(), "for every ε"),
        (coin(exp=math.exp), coin(), "Verified exactly .* at ε = 0.5 and 2"),
        (coin(draw=beta), coin(), "sampled, not verified"),
        (lambda x, e, rng: rng.laplace(x, 1 / e), laplace(), "for every ε"),
        (ragged(), ragged(), "sampled, not verified"),
    ],
)
def test_a_right_answer_passes_and_the_praise_says_how(judged, answer, model, praise):
    feedback = judged(answer, like=model)
    assert feedback.passed and re.search(praise, feedback.message), feedback


@pytest.mark.parametrize(
    ("answer", "model", "reason"),
    [
        (coin(1.001), coin(), "spends ε = 1.001 when its budget is 1"),
        (coin(0.999), coin(), "probability 0.6223, where it should have 0.6225"),
        (lambda x, e, rng: int(rng.integers(2)), coin(), "probability 0.5, where"),
        (coin(draw=lambda rng: np.random.rand()), coin(), "outside `rng`"),  # noqa: NPY002
        (coin(2, draw=beta), coin(), "Sampling shows"),
        (lambda x, e, rng: x if e > 3 else coin(draw=beta)(x, e, rng), coin(), "budget is 4"),
        (laplace(0.5), laplace(), "was at most .* where a right answer's"),
        (laplace(0.99), laplace(), "spends only 0.495"),
        (ragged(0.5), ragged(), r"The report was \[.*\] in [\d,]+ of 10,000"),
        (lambda x, e, rng: None, coin(), "`return` missing"),
        (lambda x, e, rng: x + noise, coin(), "raised NameError.* at `.*noise"),  # noqa: F821
    ],
)
def test_each_fault_is_explained(judged, answer, model, reason):
    feedback = judged(answer, like=model)
    assert feedback.status == "wrong" and re.search(reason, feedback.message), feedback


def test_only_neighbours_are_compared(judged):
    near = {"neighbours": lambda x, y: abs(x - y) == 1}
    assert judged(laplace(), range(3), like=laplace(), **near).passed
    assert "spends ε = 2" in judged(laplace(), range(3), like=laplace()).message


def test_a_design_is_held_to_the_authors_own_measure(judged):
    def useful(x, epsilon, reports):
        require_unbiased(reports, x)
        require_variance(reports, 2 / epsilon**2, at_most=True)

    assert judged(laplace(), useful=useful).passed
    assert "noisier" in judged(laplace(0.5), useful=useful).message
    assert "biased" in judged(coin(), useful=useful).message
    with pytest.raises(TypeError, match="pure noise"):
        require_report(coin(), [0, 1], np.random.default_rng(0))


def test_verify_inside_a_check_names_the_answers_own_line(judged):
    def answer(x, epsilon, rng):
        p = 1 / (1 + math.exp(-epsilon))
        return x if rng.random() < p else 1 - x

    pk.exercise("own")(lambda report: str(pk.verify(report, [0, 1])))
    message = pk.check("own", answer).message
    assert "`p = 1 / (1 + math.exp(-epsilon))`" in message and "__call__" not in message
