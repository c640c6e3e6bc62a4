"""A bar for long work. It goes by a count, not a clock, so that stored outputs are stable."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from tqdm.auto import tqdm

LONG = 20_000  # the work that gets a bar, in paths or their like: a few seconds


class Progress:
    def __init__(self, label: str) -> None:
        self._label = label
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        if self._bar is not None:
            self._bar.update(1 - self._bar.n)  # a notebook leaves an unfinished bar on the screen
            self._bar.close()

    def reached(self, share: float, forecast: float) -> None:
        """This share is done, of work that looks to be `forecast` in all."""
        if self._bar is not None:
            self._bar.update(min(share, 1) - self._bar.n)
        elif forecast > LONG:
            self._bar = tqdm(total=1, desc=self._label, bar_format="{l_bar}{bar}", leave=False)

    def each(self, items: Sequence[Any], work: float) -> Iterator[Any]:
        for done, item in enumerate(items):
            self.reached(done / len(items), work)
            yield item
