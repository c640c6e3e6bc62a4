import numpy as np
import sympy as sp

from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.hashing.family import Hash
from pckv_lib.theory.symbols import epsilon, n
from tests.lessons.answering import Answers, Several

r, m = sp.symbols("r m", integer=True, positive=True)


def w(budget):
    return 1 / sp.sinh(budget / 2) ** 2


def searching(keep=lambda f, threshold: f >= threshold, alphabet=range(256), most=None, short=0):
    def search(shares, r, threshold):
        kept = [""]
        for j in range(1, r + 1 - short):
            longer = [prefix + chr(byte) for byte in alphabet for prefix in kept]
            kept = [text for text in longer if keep(shares([text], j)[0], threshold)][:most]
        return set(kept)

    return search


def reporting(longest=lambda word: 3, spend=1, pad=str.ljust):
    def report(word, eps, rng):
        j = 1 + int(rng.integers(longest(word)))
        bucket = Hash(16, 4)[int.from_bytes(pad(word, 3)[:j].encode())]
        return [j, grr(bucket, spend * eps, 4, rng)]

    return report


ANSWERS = {
    "16.1": Answers(
        right=[w(epsilon / m) / (n * m / r)],
        wrong=[
            (w(epsilon / m) * r / n, "sends m of them"),
            (w(epsilon / m) / n, "all n users"),
            (w(epsilon / m) * r / m, "n times"),
            (w(epsilon) * r / (n * m), "whole budget"),
            (w(epsilon) * r * m / n, "budget of one report"),
        ],
    ),
    "16.2": Answers(
        right=[searching()],
        wrong=[
            (searching(keep=lambda f, threshold: f > threshold), "missed 'b'"),
            (searching(keep=lambda f, threshold: f > 0), "extended 'g'"),
            (searching(alphabet=range(255)), "missed"),
            (searching(most=6), "missed"),
            (searching(short=1), "no whole string"),
            (lambda shares, r, threshold: shares(["a"], 0), "length 0"),
        ],
    ),
    "16.3": Answers(
        right=[Several(["no", "x"], reporting())],
        wrong=[
            (Several(("ab", "cd"), reporting()), "same reports"),
            (Several("ab", reporting()), "pair of strings"),
            (Several(("a", "ab"), reporting(longest=len)), "probability|never"),
            (Several(("a", "ab"), reporting(spend=2)), "spends ε = 2"),
            (Several(("a", "ab"), reporting(spend=1 / 3)), "should have"),
            (Several(("a", "ab"), reporting(pad=str.rjust)), "should have"),
        ],
    ),
    "16.4": Answers(
        right=[Several(np.r_[0.5, 0.5, np.zeros(50)], np.r_[0.5, 0.5, np.full(50, 0.02)])],
        wrong=[
            (Several([1, 0], [1, 0.5]), "does not rise"),
            (Several([0.5, 0.5], [0.5, 0.5]), "does not rise"),
            (Several([0.2, 0.1], [0.2, 0.1]), "add up to 1"),
            (Several([1, 0], [-1, 0]), "not defined"),
            (Several([1, 0], [1]), "same length"),
        ],
    ),
    "16.5": Answers(
        right=[Several(11, 1.1e6), Several(12, 1_086_093)],
        wrong=[
            (Several(13, 1_000_000), "131,072 candidates"),
            (Several(8, 1_450_000), "at most 1,100,000"),
            (Several(10, 1_100_000), "7 rounds"),
            (Several(12, 966_000), "6 rounds"),
        ],
    ),
}
