"""Running a mechanism of your own, and telling whether a formula that it inherits still holds."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism, each_set
from pckv_lib.mechanisms.interface.mechanism import Mechanism, one_by_one, serves
from pckv_lib.mechanisms.oracle import FrequencyOracle

Collect = Callable[..., Any]


def predicts(m: Any, formula: str) -> bool:
    """Whether the mechanism has this formula for its error, and has changed nothing under it."""
    kind = type(m)
    if getattr(kind, formula, None) is FrequencyOracle.variance and (
        kind.estimate is not FrequencyOracle.estimate
    ):
        return False  # that is the variance of one estimator, and this oracle came with another
    return serves(m, formula, "aggregate", "simulate", "estimate", "collect")


def collector(m: Any, method: str | None = None, pairs: bool = True) -> tuple[Collect, bool]:
    """`collect(data, rng)` for users who hold `pairs` or one value, and if it applies `method`."""
    whole, parts = hasattr(m, "collect"), hasattr(m, "report") and hasattr(m, "estimate")
    if not (whole or parts) or isinstance(m, FrequencyOracle if pairs else KeyValueMechanism):
        raise TypeError(
            f"a mechanism must be for {'key-value data' if pairs else 'one value'}, as data is, "
            f"with report(x, rng) and estimate(reports), or with collect(data, rng); got {m!r}"
        )

    def by_steps(data: Any, rng: np.random.Generator, **how: str) -> Any:
        if isinstance(data, KVData):
            reports = one_by_one(m, each_set(data), data.n, rng)
        else:
            reports = one_by_one(m, map(int, data), len(data), rng)
        return m.estimate(m.aggregate(reports) if hasattr(m, "aggregate") else reports, **how)

    # The inherited `collect` only hands the method on, so there `estimate` decides.
    hands_on = not whole or getattr(type(m), "collect", None) is Mechanism.collect
    how = accepted(m.estimate if hands_on else m.collect, {"method": method}) if method else {}
    return partial(m.collect if whole else by_steps, **how), bool(how)


def accepted(function: Callable[..., Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Those of the settings that the function has arguments for."""
    parameters = inspect.signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return settings
    return {name: value for name, value in settings.items() if name in parameters}
