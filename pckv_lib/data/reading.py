"""Reading a user's own table of (user, key, value) rows."""

import io
import os
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib.data.kvdata import KVData, checked_range
from pckv_lib.data.pairs import DUPLICATES, checked_domain
from pckv_lib.data.tables import cells
from pckv_lib.data.tables.formats import table_of
from pckv_lib.data.tables.layout import Wanted, pairs_in


def read_pairs(
    path: str | os.PathLike[str] | IO[Any] | pd.DataFrame,
    user: str | int | None = None,
    key: str | int | None = None,
    value: str | int | None = None,
    value_range: tuple[float, float] = (-1, 1),
    duplicates: str = "error",
    *,
    key_domain: ArrayLike | None = None,
    n_users: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int = 0,
    sheet: str | int | None = None,
) -> KVData:
    """Data from a table with one row for each pair: delimited text, gzip, xlsx or a DataFrame.

    `path` may also be an open file, which is read from its start. `user`, `key` and `value` are
    column names or positions from 0; usual names are recognised unaided. `value_range`,
    `duplicates`, `key_domain` and `n_users` are as in `KVData.from_pairs`. The result's `notes` say
    how the table was read.

    The rest is worked out, and a refusal names what to pass when it cannot be: the separator `sep`,
    the `decimal` mark, the `encoding`, whether there is a `header`, the lines to `skip` at the top,
    and the workbook's `sheet`. The limits are 2 GB unpacked and 100 million rows.

    >>> import io
    >>> text = "userId;movie;rating\\n1;Up;4,5\\n1;Heat;3\\n2;Up;5\\n"
    >>> pk.read_pairs(io.StringIO(text), value_range=(1, 5))
    KVData: 2 users, 2 keys, 3 pairs, values from 1 to 5
    """
    check.choice("duplicates", duplicates, DUPLICATES)
    if sep is not None and (not isinstance(sep, str) or not sep or set(sep) & set('"\r\n')):
        raise ValueError(f"sep must be text without quotes or line breaks, got {sep!r}")
    if decimal is not None:
        check.choice("decimal", decimal, (".", ","))
    if header is not None and not isinstance(header, bool):
        raise TypeError(f"header must be True, False or None (see also skip), got {header!r}")
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else encoding)
    except (LookupError, TypeError):
        raise ValueError(f"encoding must be a name such as 'cp1252', got {encoding!r}") from None
    low, high = checked_range(value_range)
    n_users = None if n_users is None else check.whole("n_users", n_users)
    domain = None if key_domain is None else checked_domain(key_domain)
    columns = {"user": user, "key": key, "value": value}
    for role, column in columns.items():
        if not isinstance(column, str | None):
            columns[role] = check.whole(f"{role} (a column's name, or its position)", column, 0)
    skip = check.whole("skip", skip, least=0)
    wanted = Wanted(columns, header, skip, sep, decimal, encoding, sheet)

    table = table_of(path, wanted)
    rows = cells.without_blank_rows(pairs_in(table, wanted))
    where, notes, (user_at, key_at, value_at) = table.where, table.notes, rows.columns
    if rows.empty:
        raise ValueError("the columns of the user, the key and the value are empty")
    users = cells.labels(rows[user_at], "user", where, notes)
    keys = cells.labels(rows[key_at], "key", where, notes, domain)
    values = cells.numbers(rows[value_at], where, decimal, table.sep)
    if values.min() < low or values.max() > high:
        worst = np.maximum(low - values, values - high).argmax()
        raise ValueError(
            f"{where(rows.index[worst])}: the value {values[worst]:.15g} is outside value_range, "
            f"{low:.15g} to {high:.15g}. Pass the limits of the scale, chosen without looking at "
            "the data, such as value_range=(1, 5) for 1 to 5 stars. Clip or remove what lies beyond"
        )
    unnamed = table.names is None and user is key is domain is None
    rows_read = len(rows)
    del table, rows  # they hold the whole file, and the peak is still to come

    data = KVData.from_pairs(users, keys, values, (low, high), domain, n_users, duplicates)
    if unnamed and data.d >= 2 * (holders := np.count_nonzero(data.sizes)):
        raise ValueError(
            f"with no header, {holders:,} user(s) and {data.d:,} keys, the key may come first: "
            "if so, pass user=1 and key=0; if not, pass user=0 and key=1"
        )
    if domain is None:
        notes.append(
            "The key list was inferred from the data, which is not private: a key's presence "
            "shows that somebody holds it. Pass a public list as key_domain=."
        )
    if merged := rows_read - data.n_pairs:
        notes.append(f"{merged:,} row(s) repeated a (user, key); the {duplicates} value was kept.")
    return replace(data, notes=tuple(notes))
