"""For a lesson's test_homework.py, which solves its problem again by another method."""

import itertools
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy import stats

import pckv_lib as pk
from pckv_lib.classroom.marking import setting


def require_same_answers(test_file, solve):
    """`solve(text, **numbers)` must agree with homework.py, for each kind of fault it draws."""
    problem = setting.Problem(Path(test_file).parent)
    drawn = [problem.numbers(Random(seed)) for seed in range(40)]
    # The text that is drawn, such as a faulty line of code, says which kind of problem it is.
    kinds = {tuple(x for x in n.values() if isinstance(x, str)): (n, a) for n, a in drawn}
    for numbers, answers in [*kinds.values(), *drawn[:2]]:
        text = setting.filled(problem.template, numbers)
        assert answers == pytest.approx(solve(text, **numbers), rel=1e-7)


def shown_function(text):
    namespace = {"np": np}
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], namespace)
    return namespace.get("report") or namespace["release"]


def channel(report, inputs, *args):
    laws = [pk.law(report, x, *args) for x in inputs]
    reports = sorted(set().union(*laws))
    return np.array([[float(law.get(y, 0)) for y in reports] for law in laws])


def cost(rows):
    return max(
        np.log(one / other).max() for one, other in itertools.permutations(np.array(rows), 2)
    )


def standard_error(oracle_p, oracle_q, n, f):
    count = stats.bernoulli(oracle_p).var() * n * f + stats.bernoulli(oracle_q).var() * n * (1 - f)
    return np.sqrt(count) / (n * (oracle_p - oracle_q))
