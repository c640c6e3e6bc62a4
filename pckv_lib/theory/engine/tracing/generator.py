"""A numpy Generator whose draws follow a script, in place of chance."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pckv_lib.theory.engine.tracing.assumptions import Setting
from pckv_lib.theory.engine.tracing.paths import MAX_OPTIONS, Path
from pckv_lib.theory.engine.tracing.standins import wrapped

BITS = np.random.PCG64(0)  # never used


class OffScript(BaseException):
    """A replay asked for a draw that its path did not make."""


class Replay:
    """A path again, with plain numbers for its draws."""

    def __init__(self, setting: Setting, values: Iterator[Any]) -> None:
        self.setting, self.values = setting, values

    def index(self, n: int) -> Any:
        if n < 1:
            raise ValueError("there is nothing to draw from")
        return self.continuous()

    def weighted(self, p: Any, *_: Any) -> Any:
        if min(p) < 0 or abs(sum(p) - 1) > 1e-8:
            raise ValueError(f"probabilities must be at least 0 and sum to 1, got {p}")
        return self.continuous()

    def binomial(self, _: int, p: Any) -> Any:
        return self.weighted([p, 1 - p])

    def continuous(self, *_: Any) -> Any:
        if (value := next(self.values, None)) is None:
            raise OffScript
        return value


class Scripted(np.random.Generator):
    """The methods that can be traced, with numpy's arguments and types. Any other is refused."""

    def __init__(self) -> None:
        super().__init__(BITS)
        self._path: Any = None

    def following(self, path: Path | Replay) -> "Scripted":
        self._path = path
        return self

    def _drawn(
        self, one: Callable[..., Any], size: Any, *parameters: Any, dtype: Any = None
    ) -> Any:
        """`one` for each entry, with numpy's rules for `size` and for arrays of parameters."""
        if size is None and not any([isinstance(x, _ARRAYS) for x in parameters]):
            return one(*parameters)
        arrays = [np.asarray(x) for x in parameters]
        shape = np.broadcast_shapes(*([size] if size is not None else [x.shape for x in arrays]))
        if math.prod(shape) > MAX_OPTIONS:
            self._path.setting.refuse(f"an array of {math.prod(shape):,} draws is too long")
        columns = [np.broadcast_to(x, shape).ravel() for x in arrays]
        entries = [one(*(column[i] for column in columns)) for i in range(math.prod(shape))]
        drawn = wrapped(np.array(entries, dtype).reshape(shape))
        return drawn if size is not None or shape else drawn[()]

    def _plain(self, **options: Any) -> None:
        if options:
            self._path.setting.refuse(f"a draw with `{next(iter(options))}=` cannot be traced")

    def random(self, size: Any = None, **options: Any) -> Any:  # type: ignore[override]
        if size is None and not options:
            return self._path.continuous("Uniform", False)
        self._plain(**options)
        return self._drawn(lambda: self._path.continuous("Uniform", True), size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        def one(low: Any, high: Any) -> Any:
            if high < low:
                raise ValueError("high - low < 0")
            u = self.random()
            return low + (high * u - low * u)  # so that no float is rounded on the way

        return self._drawn(one, size, low, high)

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._noise("Laplace", loc, scale, size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return self._noise("Exponential", 0, scale, size)

    def standard_exponential(self, size: Any = None, **options: Any) -> Any:  # type: ignore[override]
        self._plain(**options)
        return self.exponential(size=size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        if not self._path.setting.normal:
            fix = "Give numbers as `epsilon=` and `delta=`."
            self._path.setting.refuse(
                "noise from rng.normal has a guarantee that needs a δ", fix=fix
            )
        return self._noise("Normal", loc, scale, size)

    def standard_normal(self, size: Any = None, **options: Any) -> Any:  # type: ignore[override]
        self._plain(**options)
        return self.normal(size=size)

    def _noise(self, family: str, loc: Any, scale: Any, size: Any) -> Any:
        def one(loc: Any, scale: Any) -> Any:
            if scale < 0:
                raise ValueError("scale < 0")
            return loc + scale * self._path.continuous(family, size is not None)

        return self._drawn(one, size, loc, scale)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        def one(low: Any, high: Any) -> Any:
            low = int(low)
            return np.dtype(dtype).type(low + self._path.index(int(high) - low + endpoint))

        return self._drawn(one, size, *((0, low) if high is None else (low, high)), dtype=dtype)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._drawn(lambda n, p: self._path.binomial(int(n), p), size, n, p, dtype=int)

    def choice(  # type: ignore[override]
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, **options: Any
    ) -> Any:
        self._plain(**options)
        pool = np.asarray(a)
        n = len(pool) if pool.ndim else int(a)
        if p is not None and len(p) != n:
            raise ValueError("a and p must have the same size")
        taken: list[int] = []

        def one() -> int:
            if p is not None:
                index = self._path.weighted(p, tuple(taken))
            else:
                index = self._path.index(n - len(taken))
                for earlier in sorted(taken):
                    index += index >= earlier
            taken.extend([] if replace else [index])
            return index

        chosen = self._drawn(one, size, dtype=int)
        return pool[chosen] if pool.ndim else chosen

    def permutation(self, x: Any, **options: Any) -> Any:  # type: ignore[override]
        return self.choice(x, len(x) if np.ndim(x) else x, replace=False, **options)

    def shuffle(self, x: Any, **options: Any) -> None:  # type: ignore[override]
        order = self.permutation(len(x), **options)
        x[:] = x[order] if isinstance(x, np.ndarray) else [x[i] for i in order]


_ARRAYS = (np.ndarray, list, tuple, range)


def _untraced(name: str) -> property:
    return property(lambda self: self._path.setting.refuse(f"rng.{name} cannot be traced"))


for _name in set(dir(np.random.Generator)) - set(vars(Scripted)):
    if not _name.startswith("_"):
        setattr(Scripted, _name, _untraced(_name))
