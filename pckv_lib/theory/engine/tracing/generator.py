"""A numpy Generator whose draws follow a script, in place of chance."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.tracing.assumptions import Setting
from pckv_lib.theory.engine.tracing.standins import ONE, ZERO, Draw, Real

MAX_CHOICES = 200  # along one path
MAX_OPTIONS = 10_000  # in one draw, and entries in one array of draws
BITS = np.random.PCG64(0)  # never used


class Path:
    """One run's draws. It takes the options in `script`, and after those each first option."""

    def __init__(self, setting: Setting, script: list[list[int]]) -> None:
        self.setting, self.script = setting, script  # [option taken, number of options] each
        self.depth = 0
        self.chances: list[sp.Expr] = []
        self.tape: list[int | Draw] = []

    def choose(self, options: int) -> int:
        if options == 1:
            return 0
        if options > MAX_OPTIONS:
            self.setting.refuse(f"a draw with {options:,} outcomes makes too many paths")
        if self.depth == MAX_CHOICES:
            self.setting.refuse(f"{MAX_CHOICES} draws in one call: a loop may have no bound")
        if self.depth == len(self.script):
            self.script.append([0, options])
        taken, before = self.script[self.depth]
        if before != options:
            self.setting.refuse("the same draws led somewhere else on an earlier call")
        self.depth += 1
        return taken

    def factors(self) -> list[sp.Expr]:
        """The probability of this path is their product."""
        return self.chances + [item.chance for item in self.tape if isinstance(item, Draw)]

    def continuous(self, family: str, numpy: bool) -> Any:
        self.tape.append(draw := Draw(family, self.choose))
        return Real(self.setting, ZERO, ONE, draw, numpy)

    def index(self, n: int) -> int:
        """One of 0 to n - 1, each as likely."""
        if n < 1:
            raise ValueError("there is nothing to draw from")
        return self._take(self.choose(n), sp.Rational(1, n))

    def weighted(self, p: Any, without: tuple[int, ...] = ()) -> int:
        options = _options(tuple(map(self._exact, p)), without, self.setting)
        return self._take(*options[self.choose(len(options))])

    def binomial(self, n: int, p: Any) -> int:
        p = self._exact(p)
        _options((p, 1 - p), (), self.setting)
        k = 0 if p == 0 else n if p == 1 else self.choose(n + 1)
        self.chances += [p] * k + [1 - p] * (n - k)
        return self._take(k, sp.Integer(math.comb(n, k)))

    def _take(self, index: int, chance: sp.Expr) -> int:
        self.chances.append(chance)
        self.tape.append(index)
        return index

    def _exact(self, value: Any) -> sp.Expr:
        if not isinstance(value, Real):
            return self.setting.number(value)
        return value.needs_a_value() if value.draw else value.offset


@lru_cache(2**10)
def _options(p: tuple, without: tuple[int, ...], setting: Setting) -> list[tuple[int, sp.Expr]]:
    for chance in p:
        if not setting.always(chance):
            setting.refuse(f"the probability {chance} was not shown to be >= 0", symbolic=True)
    excess, allowed = sp.cancel(sum(p) - 1), sp.Rational(1, 10**8)  # as numpy allows
    if not (setting.always(allowed - excess) and setting.always(allowed + excess)):
        setting.refuse("the probabilities were not shown to add up to 1", symbolic=True)
    left = [i for i, chance in enumerate(p) if i not in without and not setting.always(-chance)]
    if not left:
        raise ValueError("too few entries have a positive probability")
    total = sp.cancel(sum(p[i] for i in left))
    return [(i, p[i] / total) for i in left]


class Replay:
    """A path again, with plain numbers for its draws."""

    def __init__(self, setting: Setting, values: Iterator[Any]) -> None:
        self.setting, self.values = setting, values

    def index(self, *_: Any) -> Any:
        return next(self.values)

    continuous = weighted = binomial = index


def _drawn(one: Callable[..., Any], size: Any, *parameters: Any, dtype: Any = None) -> Any:
    """`one` for each entry, with numpy's rules for `size` and for arrays of parameters."""
    if size is None and not any(isinstance(x, np.ndarray | list | tuple) for x in parameters):
        return one(*parameters)
    arrays = [np.asarray(x) for x in parameters]
    shape = np.broadcast_shapes(*([size] if size is not None else [x.shape for x in arrays]))
    if math.prod(shape) > MAX_OPTIONS:
        raise ValueError(f"an array of {math.prod(shape):,} draws is too long to trace")
    columns = [np.broadcast_to(x, shape).ravel() for x in arrays]
    entries = [one(*(column[i] for column in columns)) for i in range(math.prod(shape))]
    drawn = np.array(entries, dtype).reshape(shape)
    return drawn if size is not None else drawn[()]


class Scripted(np.random.Generator):
    """The methods that can be traced, with numpy's arguments and types. Any other is refused."""

    def __init__(self, path: Path | Replay) -> None:
        super().__init__(BITS)
        self._path = path

    def random(self, size: Any = None) -> Any:  # type: ignore[override]
        return _drawn(lambda: self._path.continuous("Uniform", size is not None), size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return _drawn(lambda low, high: low + (high - low) * self.random(), size, low, high)

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._noise("Laplace", loc, scale, size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        if not self._path.setting.normal:
            self._path.setting.refuse("noise from rng.normal has a guarantee that needs a δ")
        return self._noise("Normal", loc, scale, size)

    def standard_normal(self, size: Any = None) -> Any:  # type: ignore[override]
        return self.normal(size=size)

    def _noise(self, family: str, loc: Any, scale: Any, size: Any) -> Any:
        def one(loc: Any, scale: Any) -> Any:
            if scale < 0:
                raise ValueError("scale < 0")
            return loc + scale * self._path.continuous(family, size is not None)

        return _drawn(one, size, loc, scale)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        def one(low: Any, high: Any) -> Any:
            return np.dtype(dtype).type(
                int(low) + self._path.index(int(high) - int(low) + endpoint)
            )

        return _drawn(one, size, *((0, low) if high is None else (low, high)), dtype=dtype)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return _drawn(lambda n, p: self._path.binomial(int(n), p), size, n, p, dtype=int)

    def choice(  # type: ignore[override]
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None
    ) -> Any:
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

        chosen = _drawn(one, size, dtype=int)
        return pool[chosen] if pool.ndim else chosen

    def permutation(self, x: Any) -> Any:  # type: ignore[override]
        return self.choice(x, len(x) if np.ndim(x) else x, replace=False)

    def shuffle(self, x: Any) -> None:  # type: ignore[override]
        order = self.permutation(len(x))
        x[:] = x[order] if isinstance(x, np.ndarray) else [x[i] for i in order]


def _untraced(name: str) -> property:
    return property(lambda self: self._path.setting.refuse(f"rng.{name} cannot be traced"))


for _name in set(dir(np.random.Generator)) - set(vars(Scripted)):
    if not _name.startswith("_"):
        setattr(Scripted, _name, _untraced(_name))
