"""The words that lesson 16's people hold."""

from pckv_lib.data import datasets

LETTERS = 8


def first_diagnoses() -> list[str]:
    """Each person's earliest diagnosis, or "none", cut or padded with spaces to 8 letters."""
    data = datasets.diagnoses()
    names = [
        str(data.keys[data.pair_keys[start + data.pair_values[start : start + size].argmin()]])
        for start, size in zip(data.starts, data.sizes, strict=False)
        if size
    ]
    names += ["none"] * (data.n - len(names))
    return [name[:LETTERS].ljust(LETTERS) for name in names]
