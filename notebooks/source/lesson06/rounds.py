"""What PrivKVM's real rounds buy, and what they cost."""

from pckv_lib import _checks as check
from pckv_lib.mechanisms.rivals.privkv import PrivKVM


def rounds_error(
    epsilon: float, d: int, rounds: int, n: int, frequency: float, mean: float
) -> tuple[float, float]:
    """The bias and the variance of one key's mean after these real rounds, ignoring clipping.

    A round's estimate is the average of its real and its fake values, plus noise. The fake value is
    the previous estimate, so each round inherits the fake share of that one's bias and noise.
    """
    mechanism, n = PrivKVM(epsilon, d, rounds), check.whole("n", n)
    f, m = float(check.reals("frequency", frequency, 0, 1)), float(check.reals("mean", mean, -1, 1))
    first = mechanism.round(1)
    expected = variance = 0.0
    for p1 in [first.p1] + [0.5] * (mechanism.rounds - 1):
        yes = f * p1 + (1 - f) * (1 - p1)
        fake = (1 - f) * (1 - p1) / yes
        expected = (1 - fake) * m + fake * expected
        noise = (1 / (2 * first.p2 - 1) ** 2 - expected**2) / (yes * n / d)
        variance = fake**2 * variance + noise
    return expected - m, variance
