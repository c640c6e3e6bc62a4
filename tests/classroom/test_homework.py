"""Each problem is solved again by another method, from the text that a student is shown."""

import itertools
import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy import integrate, optimize, stats

import pckv_lib as pk
from pckv_lib.classroom import cli, homework
from pckv_lib.classroom.course import folders
from pckv_lib.classroom.marking import setting
from tests.classroom.nbgrading import filled, marks, nbgrader

PROBLEMS = setting.problems()

SECRET = b"a secret for the tests"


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


def solve_00(text, yes, no, prior):
    rows = np.array([[yes, 1 - yes], [no, 1 - no]])
    joint = rows * [[prior], [1 - prior]]
    return cost(rows), joint[0, 1] / joint[:, 1].sum()


def solve_01(text, rows, epsilon, miss, **_):
    class OneScale:
        def laplace(self, centre, scale):
            self.scale = scale
            return centre

    release, rng = shown_function(text), OneScale()
    shift = max(abs(release([extreme] * rows, rng)) for extreme in (-1e9, 1e9))
    assert shift / rng.scale > epsilon
    return shift / rng.scale, 2 * stats.laplace.sf(miss, scale=shift / epsilon)


def solve_02(text, shift, scales, y, epsilon):
    def ratio(y, scales):
        return np.prod(stats.laplace.pdf(y, 0, scales) / stats.laplace.pdf(y, shift, scales))

    def excess(third):
        corners = itertools.product(*[(-1, s + 1) for s in shift])
        return np.log(max(ratio(y, (*scales[:2], third)) for y in corners)) - epsilon

    return ratio(y, scales), optimize.brentq(excess, 10, 1e4)


def solve_03(text, d, epsilon, f, **_):
    rows = channel(shown_function(text), range(d))
    shares, grr = np.array([f] + [(1 - f) / (d - 1)] * (d - 1)) @ rows, pk.GRR(epsilon, d)
    assert cost(rows) > epsilon
    return cost(rows), (shares[0] - grr.q) / (grr.p - grr.q)


def solve_04(text, n, f, **_):
    rows = channel(shown_function(text), range(2), 2)
    own, other = rows[:, 2:].sum(axis=1)  # the reports whose first bit is 1
    return cost(rows), standard_error(own, other, n, f)


def solve_05(text, b1, b2, b3, levels, hours, k, each, total):
    tables = [
        np.r_[region / b1, (pay > np.arange(levels)) / b2, region * worked / b3]
        for region in np.eye(4)
        for pay in range(levels + 1)
        for worked in (0, hours / 2, hours)
    ]
    grr, said = pk.GRR(each, 2), np.array(list(itertools.product([0, 1], repeat=k)))
    yes, no = (np.where(said == truth, grr.p, grr.q).prod(axis=1) for truth in (1, 0))
    furthest = max(abs(one - np.array(tables)).sum(axis=1).max() for one in tables)
    return furthest, np.maximum(yes - np.exp(total) * no, 0).sum()


def solve_06(text, f, m, epsilon, rounds):
    grr, estimates = pk.GRR(epsilon, 2), [0]
    for _ in range(rounds):
        estimates.append(np.average([m, estimates[-1]], weights=[f * grr.p, (1 - f) * grr.q]))
    return estimates[1], estimates[-1]


def solve_07(text, padding, n, table):
    up = down = 0
    for users, size, value in re.findall(r"\| (\d+) \| (\d+) \| (\S+) \|", text):
        slots = [float(value)] + [None] * (max(int(size), padding) - 1)
        up += int(users) / len(slots) * (1 + slots[0]) / 2
        down += int(users) / len(slots) * (1 - slots[0]) / 2
    a, b, p = 0.5, 0.2, 0.8
    rest = (n - up - down) * b / 2
    n1, n2 = a * (p * up + (1 - p) * down) + rest, a * (p * down + (1 - p) * up) + rest
    mean = (n1 - n2) * (a - b) / (a * (2 * p - 1) * (n1 + n2 - n * b))
    return padding * ((n1 + n2) / n - b) / (a - b), mean


def solve_08(text, a, b, p, key, value, padding, copies):
    noise = [b / 2, b / 2, 1 - b]
    own = [[a * s, a * (1 - s), 1 - a] for s in (p, 1 - p, 0.5)]  # +1, -1, and the dummy
    unary = [
        np.einsum("i,j,k", *[own[sign] if j == held else noise for j in range(3)]).ravel()
        for held, sign in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 2)]
    ]
    keys = 3 + padding
    true_key, keep, dummies = pk.GRR(key, keys), pk.GRR(value, 2).p, range(3, keys)

    def law(k, plus):
        table = np.full((keys, 2), true_key.q / 2)
        table[k] = true_key.p * np.array([plus, 1 - plus])
        return table.ravel()

    sets = [
        [law(0, keep)] * up + [law(0, 1 - keep)] * down + [law(1, keep)] * other
        for up, down, other in itertools.product(range(copies + 1), repeat=3)
        if up + down <= copies and other in (0, copies)
    ]
    dummy = np.mean([law(k, 0.5) for k in dummies], axis=0)
    rows = np.array([np.mean(held + [dummy] * (padding - len(held)), axis=0) for held in sets])
    return cost(unary), cost([rows.max(axis=0), rows.min(axis=0)])


def solve_09(text, means, few, many, n, first, second):
    bias, noise = np.linalg.solve([[1, 1 / few], [1, 1 / many]], [first, second])
    floor = optimize.minimize_scalar(lambda c: np.mean((np.array(means) - c) ** 2)).fun
    assert 0 < bias < floor
    return bias + noise, optimize.brentq(lambda users: bias + noise * n / users - floor, 1, 1e9)


def solve_10(text, d, trials, hits, other, **_):
    low = optimize.brentq(lambda p: stats.binom.sf(hits - 1, trials, p) - 0.005, 0, 1)
    high = optimize.brentq(lambda p: stats.binom.cdf(other, trials, p) - 0.005, 0, 1)
    return cost(channel(shown_function(text), range(d))), np.log(low / high)


def solve_11(text, b, f, target, padding, n, d):
    def estimate(count, users):
        return padding * (count / users - b) / (0.5 - b)

    honest = n * (f / padding * 0.5 + (1 - f / padding) * b)
    fakes = optimize.brentq(lambda fakes: estimate(honest + fakes, n + fakes) - target, 0, n)
    count = stats.binom(n, b)
    return fakes, estimate(stats.norm.isf(0.05 / d, count.mean(), count.std()), n)


def solve_12(text, epsilon, g, f, n, padding, t, hit):
    grr = pk.GRR(epsilon, g)
    supports = np.where(np.eye(g), grr.p, grr.q).mean()  # over both values' buckets
    full = np.where(np.arange(t) < padding, np.exp(epsilon), 1)
    full /= full.sum()
    short = np.r_[full[:hit], np.full(t - hit, (1 - full[:hit].sum()) / (t - hit))]
    assert cost([full, short]) < epsilon
    return standard_error(grr.p, supports, n, f), np.log(full / short)[padding - 1]


def solve_13(text, d, k, epsilon, sigma, alarms):
    # The sum of all the counts is sufficient.
    absent, present = (stats.norm(centre, sigma * np.sqrt(d * k)) for centre in (0, d * k))

    def excess(y):
        return present.pdf(y) - np.exp(epsilon) * absent.pdf(y)

    far = 20 * absent.std()
    start = optimize.brentq(excess, 0, far / 2)
    delta = integrate.quad(excess, start, far, epsabs=0, epsrel=1e-9)[0]
    return delta, present.sf(absent.isf(alarms))


@pytest.mark.parametrize("lesson", PROBLEMS)
def test_the_answers_follow_from_what_is_shown(lesson):
    template = (setting.WORDING / f"{lesson:02}.md").read_text("utf-8")
    drawn = [PROBLEMS[lesson](Random(seed)) for seed in range(40)]
    faults = {(x.get("fault"), x.get("others"), x.get("steps")): (x, y) for x, y in drawn}
    for numbers, answers in [*faults.values(), *drawn[:2]]:
        assert set(re.findall(r"\{\{(\w+)\}\}", template)) == set(numbers)
        text = setting.wording(lesson, numbers)
        assert len(re.findall(r"\*\*\([a-z]\)\*\*", text)) == len(answers)
        assert not re.search(r"\d{9}", text)
        assert answers == pytest.approx(globals()[f"solve_{lesson:02}"](text, **numbers), rel=1e-7)


def test_every_lesson_has_a_problem():
    assert {int(path.name[:2]) for path in folders.source_files()} <= set(PROBLEMS)


@pytest.mark.parametrize("lesson", PROBLEMS)
def test_in_the_largest_class_nobody_can_use_anothers_answer(lesson):
    key = setting.extend({}, lesson, [f"s{i}" for i in range(setting.MAX_STUDENTS)], SECRET)
    for part in "ab":
        answers = sorted(given["answers"][part] for given in key.values())
        assert answers[0] > 0
        for low, high in itertools.pairwise(answers):
            assert setting.is_right(float(f"{low:.6g}"), low)
            assert not setting.is_right(low * (1 + setting.TOLERANCE), high)


def test_a_problem_depends_on_the_id_and_the_secret():
    draws = [("a", SECRET), ("a", SECRET), ("b", SECRET), ("a", SECRET + b"!")]
    texts = [setting.extend({}, 3, [who], secret)[who]["problem"] for who, secret in draws]
    assert list(Counter(texts).values()) == [2, 1, 1]


def set_homework(course, ids):
    (course / "class.txt").write_bytes(ids)
    return cli.main(["homework", str(course), str(course / "class.txt")])


def test_only_ones_own_answers_earn_marks(tmp_path, monkeypatch):
    assert set_homework(tmp_path, b"\xef\xbb\xbfs1\r\ns2\r\n\r\n") == 0
    early = setting.read_key(tmp_path, "homework_03")
    (tmp_path / "homework/secret.txt").write_bytes(SECRET)
    assert set_homework(tmp_path, b"s3\ns1") == 0
    key = setting.read_key(tmp_path, "homework_03")
    assert key == early | {"s3": key["s3"]}

    nbgrader(tmp_path, "generate_assignment", "homework_03")
    monkeypatch.chdir(release := tmp_path / "release/homework_03")
    a, b = key["s1"]["answers"].values()
    handed_out = "".join(path.read_text("utf-8") for path in release.iterdir())
    assert not any(word in handed_out for word in (SECRET.decode(), str(a)[:7], '"s1"', "HIDDEN"))
    assert homework.show(3, " s3 ").data == key["s3"]["problem"] != key["s1"]["problem"]
    with pytest.raises(ValueError, match="no problem for the id 's4'"):
        homework.show(3, "s4")

    notebook = release / "homework_03.ipynb"
    own = filled(notebook, answer_H3_a=f"answer_a = {a:.6g}", answer_H3_b=f"answer_b = {b * 1.001}")
    copied = filled(notebook, answer_H3_a=f"answer_a = {a}", answer_H3_b=f"answer_b = {b}")
    copied.cells[-1].source = "pass"
    assert marks(tmp_path, "homework_03", {"s1": own, "s2": copied}) == {"s1": ["H3.a"], "s2": []}


@pytest.mark.parametrize("ids", [b"", b"id,name\ns1,A", b"../s1", "s1".encode("utf-16")])
def test_a_bad_class_list_is_refused_before_anything_is_written(ids, tmp_path, capsys):
    assert set_homework(tmp_path, ids) == 1
    assert "class.txt" in capsys.readouterr().err and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("answer", [..., "yes", np.nan, [1, 2], None, 1j])
def test_an_answer_must_be_a_number(answer):
    with pytest.raises(ValueError, match="not attempted|one finite number"):
        homework.confirm(answer)
