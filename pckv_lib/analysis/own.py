"""Running a mechanism of your own, and telling whether a formula that it inherits still holds."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism, each_set
from pckv_lib.mechanisms.interface.mechanism import Mechanism, one_by_one
from pckv_lib.mechanisms.interface.overrides import describes
from pckv_lib.mechanisms.interface.results import KVEstimate

Collect = Callable[..., KVEstimate]


def is_built_in(method: Any) -> bool:
    """Whether the library wrote this method."""
    return str(getattr(method, "__module__", "")).startswith("pckv_lib.mechanisms.")


def predicts(m: Any, formula: str) -> bool:
    """Whether the mechanism has this formula for its error, and has changed nothing under it."""
    steps = (getattr(m, name, None) for name in ("aggregate", "simulate", "estimate", "collect"))
    return describes(m, formula) and (
        not is_built_in(getattr(m, formula)) or all(map(is_built_in, filter(None, steps)))
    )


def collector(m: Any, method: str | None = None) -> tuple[Collect, bool]:
    """`collect(data, rng)` for any key-value mechanism, and whether it applies `method`."""
    whole, parts = hasattr(m, "collect"), describes(m, "report") and hasattr(m, "estimate")
    if not (isinstance(m, KeyValueMechanism) if isinstance(m, Mechanism) else whole or parts):
        raise TypeError(
            "a mechanism must be for key-value data, with report(pairs, rng) and "
            f"estimate(reports), or with collect(data, rng); got {m!r}"
        )

    def by_steps(data: KVData, rng: np.random.Generator, **how: str) -> KVEstimate:
        if isinstance(m, KeyValueMechanism):
            return m.estimate(m.simulate(data, rng), **how)
        reports = one_by_one(m, each_set(data), data.n, rng)
        return m.estimate(m.aggregate(reports) if hasattr(m, "aggregate") else reports, **how)

    # An inherited `collect` only hands the method on, so there `estimate` decides.
    stepwise = not whole or (isinstance(m, KeyValueMechanism) and is_built_in(m.collect))
    how = accepted(m.estimate if stepwise else m.collect, {"method": method}) if method else {}
    return partial(by_steps if stepwise else m.collect, **how), bool(how)


def accepted(function: Callable[..., Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Those of the settings that the function has arguments for."""
    parameters = inspect.signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return settings
    return {name: value for name, value in settings.items() if name in parameters}
