import pickle
import signal
import sys
import threading

import pytest
import sympy as sp
from sympy import Derivative, Eq, Integral, Max, Min, Ne, Rational, Sum, exp, log, oo, sqrt

from pckv_lib.theory.engine import effort
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import Delta_f, a, b, d, epsilon, f, i, k, m, n, p, q, v, x, y
from pckv_lib.theory.symbols import epsilon_1 as e1
from pckv_lib.theory.symbols import epsilon_2 as e2

z = sp.Symbol("z")  # no assumptions at all
g = sp.Function("g")
u = sp.IndexedBase("u")
t = exp(epsilon)


def written(left, right):
    """An equation that sympy does not try to settle numerically as it is typed."""
    return Eq(left, right, evaluate=False)


TRUE = [
    (Eq(log(x * y), log(x) + log(y)), [x > 0, y > 0]),
    (Eq(log(exp(z)), z), []),
    (Eq(sqrt(z**2), abs(z)), []),
    (Eq(epsilon * log(6) + log(10), epsilon * (log(2) + log(3)) + log(2) + log(5)), []),
    (Eq(x * log(t + 1) + log(a * b), x * (epsilon + log(1 + 1 / t)) + log(a) + log(b)), []),
    (Eq(4**x, 2 ** (2 * x)), []),
    (Eq(sp.tanh(epsilon / 2), (t - 1) / (t + 1)), []),
    (Eq(Derivative(log(1 + exp(x)), x), exp(x) / (1 + exp(x))), []),
    (Eq(Integral(exp(-abs(y) / b) / (2 * b), (y, -f, f)), 1 - exp(-f / b)), []),
    (Eq(Integral(abs(y) * exp(-abs(y) / z) / (2 * z), (y, -oo, oo)), z), [z > 0]),
    (Eq(Sum(i, (i, 1, n)), n * (n + 1) / 2), []),
    (Eq(Sum(q**i, (i, 0, oo)), 1 / (1 - q)), [q < 1]),
    (Eq(Sum(2 * u[i] + 1, (i, 1, d)), 2 * Sum(u[k], (k, 1, d)) + d), []),
    (Eq(g(x), g(y)), [Eq(x, y)]),
    (abs(x + y + z) <= abs(x) + abs(y) + abs(z), []),
    (epsilon / Delta_f * (abs(x - y) - abs(x)) <= epsilon, [abs(y) <= Delta_f]),
    (abs(Max(-1, Min(x, 1)) - Max(-1, Min(y, 1))) <= abs(x - y), []),
    (abs(Max(x, y) - Max(v, m)) <= Max(abs(x - v), abs(y - m)), []),
    (t**2 - 3 * t + 3 > 0, []),
    ((exp(e1) + exp(e2)) / 2 >= exp((e1 + e2) / 2), []),
    (log(1 + q * (t - 1)) <= epsilon, [q <= 1]),
    (p > Rational(1, 2), [Eq(log(p / (1 - p)), epsilon)]),
    (exp(x) / (1 + exp(x)) <= exp(y) / (1 + exp(y)), [x <= y]),
    (x <= y, [exp(x) <= exp(y)]),
    (log(p) < log(q), [p < q]),
    (exp(epsilon / k) <= t, []),
    (t > 2, [epsilon >= 1]),
    (t >= 3, [epsilon >= log(3)]),
    (t > 1 + epsilon, []),
    (sp.Implies(x > 0, log(x) < x), []),
    (sp.Piecewise((log(x), x > 1), (0, True)) >= 0, []),
    (x**2 + y**2 + z**2 >= x * y + y * z + z * x, []),
    (abs(x) + abs(y) <= sqrt(2) * sqrt(x**2 + y**2), []),
    (x > 1, [Eq(x**2, 2), x > 0]),
    (d >= 2, [d > 1]),
    (Ne(z, 0), [1 / z > 1]),
    (0.1 * x <= abs(x) / 10, []),
]

FALSE = [
    (abs(x - y) - abs(x) <= abs(y) / 2, []),
    (Eq(sqrt(z**2), z), []),
    (x**2 > 0, []),
    (x < 10**20, []),
    (abs(x - Rational(12345, 99991)) > Rational(1, 10**30), []),
    (t > 3, [epsilon >= 1]),
    (t < 10**9, []),
    (log(p) <= log(q), [p >= q]),
    (x * y <= x * v, [y <= v]),
    (1 / x >= 1 / y, [x <= y, Ne(x, 0), Ne(y, 0)]),
    (x > 1, [Eq(x**2, 2)]),
    (x >= 2, [x > 1]),
    (Eq(Sum(i, (i, 1, n)), n**2), []),
    # True at every whole number up to 20.
    (Eq(sp.prod(d - j for j in range(1, 21)) + d, d), []),
]

UNDEFINED = [
    Eq(z * (1 / z + 1), 1 + z),
    Eq((t - d) * (1 / (t - d) + 1), 1 + t - d),
    Eq(log(x * y), log(x) + log(y)),
    Eq(log(z**2 + 1) + log(z), log(z**3 + z)),
    sqrt(z) >= 0,
    1 / (x - y) ** 2 + x**2 >= 0,
]

# Each is wrong or meaningless, and a careless checker would accept it.
NEVER = [
    (written(Integral(1 / x**2, (x, -1, 1)), -2), []),
    (written(exp(-Integral(a / x, (x, 0, 1))), 0), []),
    (written(Integral(a * x, (x, -oo, oo)), 0), []),
    (Eq(Sum(q**i, (i, 0, oo)), 1 / (1 - q)), [q > 1]),
    (Eq(Derivative(abs(x), x), sp.sign(x)), []),
    (Eq(Derivative(x**2, x), 0), [Eq(x, 1)]),
    (x >= 0, [Eq(x**y, 4)]),
    (x > 0, [Eq(x, 0) | (1 / x > 0)]),
    (x <= y, [Eq(Integral(1, (z, x, y)), v)]),
    (Eq(Sum(u[i], (i, 1, d)), d * u[1]), [Eq(i, 1)]),
    (Sum(u[i], (i, 1, d)) <= d, [u[i] <= 1]),
    (Eq(Sum(u[i] * u[k], (i, 1, d), (k, 1, d)), d * Sum(u[i] ** 2, (i, 1, d))), []),
    (g(x) <= g(y), [x <= y]),
    (sqrt(sp.Piecewise((f * x, f < 1), (1, True))) * x < -1, [Eq(f, 0), x <= 0]),
    (sqrt(sp.Piecewise((f * x, f < 1), (1, True))) + x >= 0, [Eq(f, 0)]),
]


def refusal(claim, given=()):
    with pytest.raises(ProofError) as caught:
        prove(claim, given)
    return caught.value


@pytest.mark.parametrize(("claim", "given"), TRUE, ids=str)
def test_true_claims_are_proved(claim, given):
    assert claim is not sp.true, "sympy settled it before the prover saw it"
    assert prove(claim, given).given == tuple(given)


@pytest.mark.parametrize(("claim", "given"), FALSE, ids=str)
def test_false_claims_get_a_true_counterexample(claim, given):
    error = refusal(claim, given)
    assert error.verdict == "false" and str(error).startswith("False: ")
    assert all(premise.subs(error.counterexample) is sp.true for premise in given)
    assert claim.subs(error.counterexample).doit() is sp.false


@pytest.mark.parametrize("claim", UNDEFINED, ids=str)
def test_a_claim_must_be_defined_everywhere(claim):
    error = refusal(claim)
    assert error.verdict == "false"
    assert "is undefined at" in str(error) and "It needs the premise" in str(error)


@pytest.mark.parametrize(("claim", "given"), NEVER)
def test_traps_are_refused(claim, given):
    assert refusal(claim, given).verdict in ("false", "undecided")


@pytest.mark.parametrize(
    "given",
    [
        [x > 1, x < 0],
        [d > 1, d < 2],
        [epsilon < 0],
        [t < 2, epsilon > 1],
        [abs(x) + abs(y) < abs(x + y)],
        [log(x) > 5, x < 0],
        [x**2 + y**2 < 1, x * y > 1],
    ],
    ids=str,
)
@pytest.mark.parametrize("claim", [v > 0, sp.true])
def test_contradictory_premises_prove_nothing(claim, given):
    error = refusal(claim, given)
    assert error.verdict == "contradictory" and str(error).startswith("Contradictory premises: ")


def test_premises_not_shown_to_be_consistent_prove_nothing():
    error = refusal(x > 0, [x > 1, sp.sin(x) > 2])
    assert error.verdict == "undecided" and "may conflict" in str(error)


@pytest.mark.parametrize("claim", [sp.sin(x) <= 1, sp.floor(x) + 1 > x - y**2, x**1000 + 1 > x])
def test_a_true_claim_out_of_reach_is_not_called_false(claim):
    error = refusal(claim)
    assert error.verdict == "undecided" and error.counterexample is None
    assert str(error).startswith("Could not decide: ")


def test_relations_that_sympy_evaluated():
    assert prove(exp(x) > 0).claim is sp.true
    assert refusal(exp(x) < 0).verdict == "false"


def test_a_step_brings_its_premises():
    step = prove(x > 0, x > y**2)
    assert prove(2 * x > 0, [step]).given == (x > y**2,)
    assert refusal(x > 0, [step, x < 0]).verdict == "contradictory"


def test_classic_slips_get_a_hint():
    assert "both named epsilon" in str(refusal(sp.Symbol("epsilon") <= epsilon))
    assert "use a rule" in str(refusal(Sum(u[i], (i, 1, d)) <= d, u[i] <= 1))


@pytest.mark.parametrize(
    ("claim", "given", "kind", "message"),
    [
        (x + x == 2 * x, (), TypeError, "claim is the Python value True.*sp.Eq"),
        (x > 0, [x == 1], TypeError, "given is the Python value False.*sp.Eq"),
        ("x > 0", (), TypeError, "claim must be a sympy relation"),
        (x, (), TypeError, "claim must be a sympy relation"),
        (x > 0, "x > 1", TypeError, "given must be a sympy relation"),
        (x > 0, None, TypeError, "given must be a sympy relation"),
        (x / 3.0 <= abs(x), (), ValueError, "rounded number 0.333"),
        (Ne(sp.Symbol("j", imaginary=True), z), (), ValueError, "j, which is not real"),
    ],
)
def test_bad_input(claim, given, kind, message):
    with pytest.raises(kind, match=message):
        prove(claim, given)


def test_work_is_bounded_on_any_thread(monkeypatch):
    monkeypatch.setattr(effort, "MAX_CALLS", 300_000)
    many = sp.symbols("h:40", real=True)
    endless = abs(sum(many)) <= sum(map(abs, many))  # 2⁴¹ cases
    found = [refusal(endless)]
    thread = threading.Thread(target=lambda: found.append(refusal(endless)))
    thread.start()
    thread.join()
    assert ["work limit" in str(error) for error in found] == [True, True]


def test_only_long_work_is_counted_and_only_the_count_refuses(monkeypatch):
    if hasattr(signal, "setitimer"):
        assert effort.limited(sys.gettrace) is None
    monkeypatch.setattr(effort, "FASTEST", 10**12)  # as if the machine were very slow
    many = sp.symbols("slow:4", real=True)
    assert prove(abs(sum(many)) <= sum(map(abs, many))).proved


@pytest.mark.parametrize(
    "claim", [(1 + x) ** 1000 >= 1 + 1000 * x, (1 + x + y + v) ** 150 + x**2 >= x - 1]
)
def test_a_huge_polynomial_is_refused_without_being_expanded(claim):
    assert "limit of 200" in str(error := refusal(claim)) or "20,000 terms" in str(error)


def test_a_notebook_shows_a_refusal_as_a_typeset_note(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    error = refusal(x >= y**2, y > 1)
    assert len(error._render_traceback_()) == len(error._render_traceback_()) == 1
    assert shown[0]["text/plain"] == str(error)
    for unknown, value in error.counterexample.items():
        assert f"{unknown} = {sp.latex(value)}" in shown[0]["text/latex"]
    code = ProofError("undecided", "line 2: return {x} < $y")
    assert code._render_traceback_() == ["ProofError: Could not decide: line 2: return {x} < $y"]
    assert len(shown) == 1


def test_an_error_survives_pickling():
    error = refusal(x > 0)
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.counterexample) == (str(error), error.counterexample)


def test_a_false_claim_that_is_slow_to_prove_is_refuted_before_its_work_is_counted(monkeypatch):
    def never_ends(*_):
        while True:
            sp.expand((sp.Dummy() + 1) ** 9)

    counted = []
    monkeypatch.setattr("pckv_lib.theory.engine.decide.follows", never_ends)
    monkeypatch.setattr(
        "pckv_lib.theory.engine.effort._counted", lambda *work: counted.append(work)
    )
    with pytest.raises(ProofError, match="^False"):
        prove(sp.Symbol("z", real=True) > 5)
    assert not counted
