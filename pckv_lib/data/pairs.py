"""Turning columns of (user, key, value) into the arrays of KVData."""

import numbers
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pckv_lib import _checks as check
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints

DUPLICATES = ("error", "mean", "first", "last")


class Coded(NamedTuple):
    """A column, as each entry's position among its distinct labels."""

    codes: Ints
    labels: list[Any]


def grouped_by_user(
    users: Any, keys: Any, values: Floats, key_domain: Any, n_users: int | None, duplicates: str
) -> tuple[tuple[Any, ...], Ints, Ints, Ints, Floats]:
    """The keys, sizes, weights, pair keys and pair values of `KVData.from_pairs`."""
    check.choice("duplicates", duplicates, DUPLICATES)
    user, user_labels = _encode("users", users)
    key, key_labels = _encode("keys", keys)
    if not user.shape == key.shape == values.shape:
        raise ValueError(
            "users, keys and values must be columns of the same length, "
            f"got {len(user)}, {len(key)} and shape {values.shape}"
        )
    if key_domain is not None:
        position = {label: i for i, label in enumerate(checked_domain(key_domain))}
        if unknown := [label for label in key_labels if label not in position]:
            raise ValueError(f"keys must be in key_domain, got {str(unknown)[1:-1]:.80}")
        key = np.array([position[label] for label in key_labels], dtype=np.int64)[key]
        key_labels = list(position)
    holders = len(user_labels)
    n = holders if n_users is None else check.whole("n_users", n_users, least=max(holders, 1))
    if n == 0 or not key_labels:
        raise ValueError("users is empty: give at least one pair, or both n_users and key_domain")

    d = len(key_labels)
    cell = user * d + key
    order = np.argsort(cell, kind="stable")
    cell, values = cell[order], values[order]
    del user, key, order  # each is as long as the file, and the peak is still to come
    if (repeats := cell[1:][cell[1:] == cell[:-1]]).size:
        if duplicates == "error":
            raise ValueError(
                f"{len(repeats):,} row(s) repeat an earlier (user, key), such as user "
                f"{user_labels[repeats[0] // d]!r} with key {key_labels[repeats[0] % d]!r}. A user "
                'may hold a key only once: pass duplicates="mean", "first" or "last" to merge them'
            )
        merged = pd.Series(values).groupby(cell).agg(duplicates)
        cell, values = merged.index.to_numpy(), merged.to_numpy()
    sizes, weights = np.bincount(cell // d, minlength=holders), np.ones(holders, dtype=np.int64)
    if n > holders:
        sizes, weights = np.append(sizes, 0), np.append(weights, n - holders)
    return tuple(key_labels), sizes, weights, cell % d, values


def _coded(name: str, column: Any) -> Coded:
    """Each entry's position among the column's labels, which are in order of appearance."""
    if isinstance(column, str | set | dict) or not np.iterable(column):
        raise TypeError(f"{name} must be an ordered column of labels, got {column!r:.80}")
    memory.require_column(name, column)
    try:
        codes, found = pd.factorize(pd.Series(column))
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be one column of labels, got {column!r:.80}") from None
    if (codes < 0).any():
        raise ValueError(f"{name} must have no missing entries, got one at index {codes.argmin()}")
    return Coded(codes, found.tolist())


def _encode(name: str, column: Any) -> Coded:
    """Each entry's position among the column's sorted labels, and those labels."""
    codes, labels = column if isinstance(column, Coded) else _coded(name, column)
    try:
        order = sorted(range(len(labels)), key=labels.__getitem__)
    except TypeError:  # numbers first, then the rest as text
        ranks = [(0, x) if isinstance(x, numbers.Real) else (1, str(x)) for x in labels]
        order = sorted(range(len(labels)), key=ranks.__getitem__)
    return Coded(np.argsort(np.array(order, dtype=np.int64))[codes], [labels[i] for i in order])


def checked_domain(key_domain: Any) -> list[Any]:
    """The labels of `key_domain` in their given order, if they are distinct."""
    codes, labels = _coded("key_domain", key_domain)
    if len(labels) < len(codes):
        twice = labels[np.bincount(codes).argmax()]
        raise ValueError(f"key_domain must list each key once, got {twice!r} more than once")
    return labels
