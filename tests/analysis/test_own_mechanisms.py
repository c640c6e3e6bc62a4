"""A mechanism of the user's own works everywhere, and never gets its parent's answer."""

import subprocess
import sys
from functools import partial
from math import exp, inf

import numpy as np
import pytest
from pytest import approx

import pckv_lib as pk
from pckv_lib.classroom import plots

run = partial(pk.run_experiment, repeats=2, rng=0, progress=False)
DATA = pk.datasets.synthetic(400, 3, rng=0)


class Plain:
    """PCKV-GRR, in a class that inherits nothing and has no formulas."""

    def __init__(self, epsilon, d, padding=1):
        self.inner = pk.PCKVGRR(epsilon, d, padding)

    def inputs(self):
        return self.inner.inputs()

    def report(self, pairs, rng):
        return self.inner.report(pairs, rng)

    def estimate(self, reports, method="corrected"):
        return self.inner.estimate(self.inner.aggregate(reports), method)


class Silent(pk.PCKVGRR):
    def report(self, pairs, rng):
        return self.d, 1


class SilentInBulk(Silent):
    report = Silent.report

    def perturb(self, data, rng=None):
        return np.tile([self.d, 1], (data.n, 1))


class Truthful(pk.GRR):
    def report(self, value, rng):
        return value


class Careless(pk.GRR):
    def report(self, value, rng):
        return value if rng.random() < self.p else rng.integers(self.d)


def test_the_audit_reads_the_code_that_runs():
    assert pk.audit(Truthful(1, 3)).epsilon == inf
    assert pk.audit(Careless(1, 4)).epsilon == approx(1.531341, abs=1e-6)
    assert pk.audit(Silent(1, 2)).epsilon == 0
    assert pk.audit(Plain(1, 2)).epsilon == approx(1)
    p = pk.GRR(1, 4).p
    assert pk.audit(Careless(1, 4)).delta(1) == approx(p + (1 - exp(1)) * (1 - p) / 4)


def test_real_valued_reports_are_refused():
    class Noisy(pk.GRR):
        def report(self, value, rng):
            return value + rng.laplace(0, 1)

    with pytest.raises(TypeError, match="audit_sampler"):
        pk.audit(Noisy(1, 2))


def test_an_audit_of_the_librarys_own_does_not_load_sympy():
    code = "import sys, pckv_lib as pk; pk.audit(pk.GRR(1, 2)); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("kind", [Silent, SilentInBulk])
def test_an_experiment_runs_the_override_and_shows_no_theory(kind):
    results = run(DATA, [kind], {"epsilon": 5})
    assert list(results.frequency_mse) == approx([np.mean((DATA.frequency - 1 / 400) ** 2)] * 2)
    assert results.frequency_theory.isna().all()


def test_another_estimator_has_no_theory_either():
    class Zero(pk.PCKVUE):
        def estimate(self, counts):
            return pk.KVEstimate(np.zeros(3), np.zeros(3))

    row = run(DATA, [Zero], {"epsilon": 1}).iloc[0]
    assert row.frequency_mse == approx(np.mean(DATA.frequency**2)) and np.isnan(row.mean_theory)


def test_a_plain_class_is_run_and_plotted():
    results = run(DATA, [Plain, pk.PCKVGRR], {"epsilon": [1, 50], "method": "baseline"})
    assert results[results.epsilon == 50].frequency_mse.max() < 1e-20
    assert "Plain" in [line.get_label() for line in plots.plot_errors(results).figure.axes[0].lines]


def test_the_padding_for_a_plain_class_rests_on_its_measured_variance():
    data = pk.datasets.synthetic_sets(20_000, 40, mean_size=2, rng=0)
    ours, theirs = (pk.choose_padding(data, 2, kind, rng=0, cap=4) for kind in (pk.PCKVGRR, Plain))
    # Each measured variance has 240 degrees of freedom, so a standard error of about 9%.
    np.testing.assert_allclose(theirs.forecast.variance, ours.forecast.variance, rtol=0.36)
    assert theirs.mechanism.inner.padding == theirs.padding


def test_a_subclass_whose_estimate_takes_no_method_is_given_none():
    class Unclipped(pk.PCKVGRR):
        def estimate(self, counts):
            return super().estimate(counts, "baseline")

    grid = {"epsilon": 1, "method": ["baseline", "corrected"]}
    assert len(run(DATA, [Unclipped, pk.PCKVGRR], grid)) == 8
    data = pk.datasets.synthetic_sets(20_000, 40, mean_size=2, rng=0)
    ours, theirs = (pk.choose_padding(data, 2, m, rng=0, cap=4) for m in (pk.PCKVGRR, Unclipped))
    np.testing.assert_allclose(theirs.forecast.variance, ours.forecast.variance, rtol=0.36)


def test_the_padding_for_a_subclass_is_not_its_parents():
    data = pk.datasets.synthetic_sets(2000, 40, mean_size=2, rng=0)
    assert pk.choose_padding(data, 2, SilentInBulk, rng=0).forecast.variance.max() < 1e-20


def test_a_privkvm_subclass_is_not_audited_or_run_as_its_parent():
    class Tells(pk.PrivKVM):
        def report(self, pairs, rng):
            return len(pairs)

    assert pk.audit(Tells(1, 2)).epsilon == inf
    with pytest.raises(TypeError, match="Tells changes how reports are made"):
        Tells(1, DATA.d).collect(DATA)


def test_a_padding_is_not_chosen_from_clipped_frequencies():
    class Clipped(pk.PCKVGRR):
        def estimate(self, counts):
            return super().estimate(counts)

    data = pk.datasets.synthetic_sets(2000, 40, mean_size=2, rng=0)
    with pytest.raises(ValueError, match="unclipped"):
        pk.choose_padding(data, 1, Clipped, rng=0)


def test_oracles_of_your_own_are_run_and_plotted():
    class Coin(pk.FrequencyOracle):
        p, q = 0.75, 0.25

        def report(self, value, rng):
            return value if rng.random() < self.p else 1 - value

        def aggregate(self, reports):
            return pk.Counts(len(reports), np.bincount(reports, minlength=2))

    class Open(pk.FrequencyOracle):
        def report(self, value, rng):
            return value

        def estimate(self, reports):
            return np.bincount(reports) / len(reports)

    class Bare:
        report, estimate = Open.report, Open.estimate

        def __init__(self, epsilon):
            pass

    results = run([0] * 70 + [1] * 30, [pk.GRR, Coin, Careless, Open, Bare], {"epsilon": [1, 2]})
    worst = results.groupby("mechanism").max()
    assert worst.frequency_theory.dropna().to_dict() == approx(
        {"Coin": 0.0075, "GRR": exp(1) / (exp(1) - 1) ** 2 / 100}
    )
    assert worst.frequency_mse.Open == worst.frequency_mse.Bare == 0
    (ax,) = plots.plot_errors(results).figure.axes
    drawn = [line for line in ax.lines if line.get_label() in worst.index]
    assert len({line.get_color() for line in drawn}) == 5
