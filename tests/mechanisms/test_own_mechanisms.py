"""Mechanisms that users write: new ones, and subclasses that override part of the library's."""

from itertools import count

import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism
from pckv_lib.mechanisms.oracle import FrequencyOracle

VALUES = [0] * 30 + [2] * 70
DATA = pk.KVData((0, 1), [1, 1], [30, 70], [0, 1], [1, -1])


class ByReport(pk.GRR):
    def report(self, value, rng):
        return value


class InBulk(pk.GRR):
    def report(self, value, rng):
        return value

    def perturb(self, values, rng=None):
        return np.asarray(values)


class Mixin:
    def report(self, value, rng):
        return value


class ByMixin(Mixin, pk.GRR):
    pass


class Wrapped(ByReport):
    def simulate(self, values, rng=None):
        return super().simulate(values, rng)


@pytest.mark.parametrize("kind", [ByReport, InBulk, ByMixin, Wrapped])
def test_nothing_bypasses_an_oracle_that_tells_the_truth(kind):
    m, rng = kind(0.1, 3), np.random.default_rng(0)
    assert [m.report(value, rng) for value in VALUES] == list(m.perturb(VALUES, 0)) == VALUES
    assert list(m.simulate(VALUES, 0)) == list(m.simulate_histogram([30, 0, 70], 0)) == [30, 0, 70]
    assert m.collect(VALUES, 0) == pytest.approx(m.estimate([30, 0, 70]))
    assert not pk.verify(m).private
    with pytest.raises(TypeError, match="changes how reports are made"):
        m.probability([0], 0)


def test_nothing_bypasses_a_key_value_mechanism_that_tells_the_truth():
    class Honest(pk.PCKVGRR):
        def report(self, pairs, rng):
            return pairs[0]

    class HonestInBulk(pk.KVUE):
        def report(self, pairs, rng):
            return pairs[0]

        def perturb(self, data, rng=None):
            pairs = np.column_stack([data.pair_keys, data.pair_values]).astype(int)
            return np.repeat(pairs, data.weights, axis=0)

    for m in Honest(0.1, 2), HonestInBulk(0.1, 2):
        counts = m.simulate(DATA, 0)
        assert (list(counts.plus), list(counts.minus)) == ([30, 0], [0, 70])
        assert list(m.report([(1, -1)], None)) == [1, -1]


def test_an_overridden_probability_or_aggregate_is_not_bypassed():
    class NeverFlips(pk.PCKVGRR):
        a = p = 1.0

    class Doubles(pk.OUE):
        def aggregate(self, reports):
            return super().aggregate(np.vstack([reports, reports]))

    assert list(NeverFlips(0.1, 2).simulate(DATA, 0).plus) == [30, 0]
    assert Doubles(1, 3).simulate(VALUES, 0).n == 200


def test_speed_ups_stay_while_the_law_is_the_librarys():
    class Clipped(pk.PCKVUE):
        def estimate(self, counts):
            return super().estimate(counts, "baseline")

    many = DATA.resample(10**10, rng=0)
    assert Clipped(1, 2).collect(many, 0).frequency == pytest.approx([0.3, 0.7], abs=1e-3)


def test_a_changed_report_gets_no_error_formula_unless_it_claims_one():
    class Forgetful(pk.PCKVGRR):
        def report(self, pairs, rng):
            return super().report([], rng)

    class Hashed(pk.Collision):
        report = Forgetful.report

    class Claims(Forgetful):
        predict = pk.PCKVGRR.predict

    for call in (
        lambda: ByReport(1, 3).variance(10),
        lambda: Forgetful(1, 2).intervals(Forgetful(1, 2).simulate(DATA, 0)),
        lambda: Forgetful(1, 2).frequency_variance(10),
        lambda: Forgetful(1, 2).predict(DATA),
        lambda: Hashed(1, 2).mean_variance(10, 0.5),
    ):
        with pytest.raises(TypeError, match="changes how reports are made"):
            call()
    assert list(Claims(1, 2).predict(DATA).frequency_bias) == [0, 0]


def test_perturb_without_report_says_what_to_write():
    class Bulk:
        def perturb(self, values, rng=None):
            return np.asarray(values)

    for bases, body in ((pk.GRR,), {"perturb": Bulk.perturb}), ((Bulk, pk.GRR), {}):
        with pytest.raises(TypeError, match=r"Write report\(self, x, rng\)"):
            type("Alone", bases, body)


def test_your_own_perturb_serves_until_report_changes_again():
    calls = []

    class Quick(ByReport):
        report = ByReport.report

        def perturb(self, values, rng=None):
            calls.append(type(self))
            return values

    class Zero(Quick):
        def report(self, value, rng):
            return 0

    assert list(Quick(1, 3).simulate(VALUES)) == [30, 0, 70]
    assert list(Zero(1, 3).simulate(VALUES)) == [100, 0, 0] and calls == [Quick]


def test_a_long_loop_over_report_shows_its_progress(capsys, monkeypatch):
    ByReport(1, 3).collect(VALUES * 30)
    assert capsys.readouterr().err == ""
    seconds = count()
    monkeypatch.setattr("tqdm.std.time", lambda: next(seconds))
    assert list(ByReport(1, 3).simulate(VALUES * 30)) == [900, 0, 2100]
    assert "3000/3000" in capsys.readouterr().err


def test_report_and_an_estimator_are_enough():
    class Words(FrequencyOracle):
        def report(self, value, rng):
            return value, "yes"

        def estimate(self, reports):
            return np.bincount([value for value, _ in reports]) / len(reports)

    class Keys(KeyValueMechanism):
        def report(self, pairs, rng):
            return pairs[0][0]

        def estimate(self, reports):
            return pk.KVEstimate(np.bincount(reports) / len(reports), np.zeros(self.d))

    assert list(Words(1, 3).collect(VALUES)) == [0.3, 0, 0.7]
    assert list(Keys(1, 2).collect(DATA).frequency) == [0.3, 0.7]
    assert repr(Keys(1, 2)) == "Keys(epsilon=1, d=2)"
    with pytest.raises(ValueError, match="one at a time"):
        Keys(1, 2).collect(DATA.resample(10**9, rng=0))
