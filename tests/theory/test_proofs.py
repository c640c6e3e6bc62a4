"""Run each script in proofs/, then corrupt every one of its cells and see the step refused."""

from functools import cache
from pathlib import Path

import pytest

from pckv_lib.theory.errors import ProofError

SCRIPTS = {path.stem: path for path in sorted((Path(__file__).parent / "proofs").glob("*.py"))}

# script -> (cell, text in it, what replaces the text's first occurrence)
CORRUPTIONS = {
    "laplace": [
        ("moments", "2 * b**2", "b**2"),
        ("moments", "oo)), mu", "oo)), -mu"),
        ("triangle", "gap <= abs(Delta[i])", "gap <= Delta[i]"),
        ("ratio", "Sum(gap, coordinates) / b", "Sum(gap, coordinates) / (2 * b)"),
        ("ratio", "Sum(gap, coordinates)", "-Sum(gap, coordinates)"),
        ("ratio", "[sensitivity, scale]", "[scale]"),
        ("ratio", "[sensitivity, scale]", "[sensitivity]"),
        ("ratio", "Delta_f / epsilon", "epsilon / Delta_f"),
        ("symmetry", "<= exp(epsilon)", "<= exp(epsilon / 2)"),
        ("sets", ", given=bounded", ""),
        ("sets", "exp(epsilon) * Integral", "exp(-epsilon) * Integral"),
        ("sets in one dimension", "abs(x) <= Delta_f", "x <= Delta_f"),
        ("reached", "Y[i] * Delta[i] <= 0", "Y[i] * Delta[i] >= 0"),
        ("other norms", "epsilon * sp.sqrt(d)", "epsilon"),
        ("norms fall", "size[i] <= 1, ", ""),
    ],
    "oracles": [
        ("GRR's probabilities", "(d - 1) * q", "d * q"),
        ("GRR's guarantee", ".le(p / q", ".le(q / p"),
        ("GRR's guarantee", "[either, ", "["),
        ("UE's guarantee", "p * (1 - q) / (q * (1 - p))", "p / q"),
        ("UE's guarantee", "given=useful", "given=[p < 1, q < 1]"),
        ("SUE and OUE spend ε", "subs(sue), epsilon", "subs(sue), epsilon / 2"),
        ("SUE without the halving spends 2ε", "2 * epsilon", "epsilon"),
        ("unbiased", "count.mean / n - q", "count.mean / n + q"),
        ("unbiased", "0: 1 - p}", "0: 1 - q}"),
        ("unbiased", "[useful, f <= 1]", "[useful]"),
        ("variance", "(1 - p - q)", "(1 - p + q)"),
        ("each oracle's noise", "4 * exp(epsilon)", "2 * exp(epsilon)"),
        ("OUE's optimum", "best = 4", "best = 5"),
        ("OUE's optimum", ".ge(best", ".gt(best"),
        ("OUE's optimum", "[useful, Eq(ue_epsilon, epsilon)]", "[useful]"),
        ("crossover", "+ 2)", "+ 1)"),
    ],
    "composition": [
        ("two mechanisms", "[first, second]", "[first]"),
        ("two mechanisms", "epsilon_1 + epsilon_2", "epsilon_1 - epsilon_2"),
        ("k mechanisms", ", given=each", ""),
        ("k mechanisms", "Sum(spent[i], queries))", "Sum(spent[i], queries) / 2)"),
        ("k equal mechanisms", "k * epsilon", "epsilon"),
        ("sets of answers", "total * Integral", "total / 2 * Integral"),
        ("post-processing", "exp(epsilon) * Sum", "Sum"),
        ("parallel", "sp.Max", "sp.Min"),
        ("groups", "(k + 1)", "k"),
    ],
    "theorem_2": [
        ("Ψ", "not_sampled = {1: b / 2", "not_sampled = {1: b"),
        ("Ψ", "(1 - (2 * p - 1) * v)", "(1 + (2 * p - 1) * v)"),
        ("bounds on Ψ", "2 * p * a / b", "p * a / b"),
        ("bounds on Ψ", "[setting, abs(v) <= 1]", "[setting]"),
        ("bounds on Ψ", "Min(", "Max("),
        ("sampling weights", "Max(s, ell)", "ell"),
        ("average", ", Eq(Sum(W[i], keys), 1)", ""),
        ("average", "W[i] >= 0, ", ""),
        ("the ratio is e^ε", "exp(-epsilon_2)", "exp(epsilon_2)"),
        ("the ratio is e^ε", "[setting, split]", "[setting]"),
        ("never worse than sequential", "epsilon_1 + epsilon_2)", "epsilon_1 + epsilon_2 / 3)"),
    ],
    "theorem_3": [
        ("the mechanism fits the setting", "d + ell - 1", "d - 1"),
        ("chance of sampling a key", "1 / Max(size, ell)", "2 / Max(size, ell)"),
        ("chance of a report", "(1 + s * v)", "(1 - s * v)"),
        ("upper bound", "[setting, user]", "[setting, user[:2]]"),
        ("upper bound", "a * p / ell", "a * p / (2 * ell)"),
        ("lower bound", "Min(b / 2", "Min(b"),
        ("lower bound", "[setting, user]", "[setting, user[1:]]"),
        ("two users", "there >= lower.last", "there <= lower.last"),
        ("the ratio is e^ε", "(ell - 1)", "(ell + 1)"),
        ("amplification", "ell + 1) <", "ell + 1) >"),
        ("never worse than sequential", "epsilon_1 + epsilon_2", "epsilon_1"),
    ],
    "theorem_4": [
        ("who reports the key", "0: 1 - r", "0: 1 - b"),
        ("unbiased", ".eq(f,", ".eq(f / ell,"),
        ("exact frequency variance", " + (ell - 1) * f / n", ""),
        ("the quoted formula is too small", "ell >= 2, ", ""),
        ("moments of the counts", "(1 - 2 * b)", "(1 - b)"),
        ("moments of the counts", "abs(m) <= 1, ", ""),
        ("Taylor terms of the mean", "(1 - b - delta)", "(1 - b + delta)"),
        ("Taylor terms of the variance", "2 * slope_x", "slope_x"),
        ("unequal values only lower it", ").le(", ").ge("),
    ],
    "allocation": [
        ("naive", "< epsilon", ">= epsilon"),
        ("PCKV-UE's frontier", "(exp(epsilon) + 1) / 2 <= theta", "exp(epsilon) / 2 < theta"),
        ("PCKV-UE's frontier", "-log(2", "log(2"),
        ("PCKV-UE's allocations", "(exp(epsilon) + 1) / 2", "(exp(epsilon) + 1)"),
        ("PCKV-GRR's allocations", "log(L / 2 + 1)", "log(L + 1)"),
        ("PCKV-GRR's allocations", "exp(-epsilon / 2)", "exp(epsilon / 2)"),
        ("tight means no larger ε₁ fits", "epsilon_1 > ue_tight", "epsilon_1 >= ue_tight"),
        ("the two coincide without padding", "subs(ell, 1)", "subs(ell, 2)"),
        ("optimized PCKV-GRR is plain GRR", "chances[b] / 2", "chances[b]"),
        ("g is least at the optimized end of the frontier", ">=", "<="),
        ("h is least at the other end", "< 0", "> 0"),
    ],
}


@cache
def run(script):
    """Run a script, and return each cell's code with the names defined before it."""
    imports, *cells = SCRIPTS[script].read_text(encoding="utf-8").split("\n# %% ")
    names, found = {}, {}
    exec(imports, names)
    for cell in cells:
        title, code = cell.split("\n", 1)
        found[title] = code, dict(names)
        exec(code, names)
    return found


@pytest.mark.parametrize("script", SCRIPTS)
def test_every_cell_is_proved_and_has_a_corruption(script):
    assert set(run(script)) == {cell for cell, _, _ in CORRUPTIONS[script]}


@pytest.mark.parametrize(
    ("script", "cell", "right", "wrong"),
    [(script, *change) for script, changes in CORRUPTIONS.items() for change in changes],
)
def test_a_corrupted_step_is_shown_to_be_false(script, cell, right, wrong):
    code, names = run(script)[cell]
    assert right in code
    with pytest.raises(ProofError) as refusal:
        exec(code.replace(right, wrong, 1), dict(names))
    assert refusal.value.verdict == "false", str(refusal.value)
