"""`pk.verify` on the usual benchmark and the course's mechanisms: verdicts and processor time."""

import resource
import sys
import time
from collections import Counter

import numpy as np
from verifying_cases import Case, cases

import pckv_lib as pk
from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.pckv_grr import pckv_grr
from pckv_lib.mechanisms.pckv_ue import pckv_ue
from pckv_lib.mechanisms.sampling import pair_sets
from pckv_lib.mechanisms.unary import unary

LARGE = ("sparse vector 1", "noisy max", "noisy max, exponential", "sparse vector with value")
COURSE = {
    "GRR, d = 4": (lambda x, e, rng: grr(x, e, 4, rng), range(4)),
    "OUE, d = 4": (lambda x, e, rng: unary(x, 1 / 2, 1 / (np.exp(e) + 1), 4, rng), range(4)),
    "PCKV-UE, d = 2, ℓ = 2": (
        lambda x, e, rng: pckv_ue(x, 1 / 2, 2 / (np.exp(e) + 3), 1 / (1 + np.exp(-e)), 2, 2, rng),
        pair_sets(2),
    ),
    "PCKV-GRR, d = 2, ℓ = 2": (
        lambda x, e, rng: pckv_grr(x, np.exp(e) / (np.exp(e) + 3), 1 - np.exp(-e) / 2, 2, 2, rng),
        pair_sets(2),
    ),
}


def timed(case: Case) -> tuple[str, float]:
    """Whether the verdict was "private", "not private" or "refused", and the seconds to show it."""
    start = time.process_time()
    try:
        found = pk.verify(case.report, case.inputs, case.epsilon, case.neighbours, case.delta)
        repr(found)
        verdict = "private" if found.private else "not private"
    except pk.ProofError:
        verdict = "refused"
    return verdict, time.process_time() - start


def main() -> None:
    timed(cases()[0])  # importing sympy is not timed
    tally: Counter[str] = Counter()
    for case in cases():
        verdict, seconds = timed(case)
        right = "right" if (verdict == "private") == case.private else "WRONG"
        tally[mark := "refused" if verdict == "refused" else right] += 1
        print(f"{case.name:44}{verdict:13}{seconds:6.2f} s  {mark}")
    print(f"at three queries: {tally['right']} right, {tally['WRONG']} wrong, of {tally.total()}\n")
    more = [
        case._replace(name=f"{case.name}, 5 queries, {len(inputs)} inputs", inputs=inputs)
        for case in cases(5)
        if case.name in LARGE
        for inputs in (case.inputs[::21], case.inputs)
    ]
    more += [Case(name, f, list(inputs), None, True) for name, (f, inputs) in COURSE.items()]
    more.append(Case("pk.GRR(1, 100)", pk.GRR(1, 100), range(100), None, True))  # type: ignore[arg-type]
    for case in more:
        print("{:52}{:13}{:6.2f} s".format(case.name, *timed(case)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


if __name__ == "__main__":
    main()
