"""Every way of saving a table gives the same data as a clean CSV."""

import csv
import gzip
import io
import zipfile
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pckv_lib as pk
from pckv_lib.data.tables.formats import read_rows

pytestmark = pytest.mark.filterwarnings("error")
RANGE = (-10, 2e6)
HEADER = ["user", "key", "value"]
CELLS = ["1", "2", "02", " 3", "1.000", "1.5", "1,5", "", "a", '"a;b"', '"4"', '5"', '"', "+1"]
RATINGS = [(10, 31, 2.5), (10, 1029, 3.0), (2, 31, 4.0), (2, 7, 5.0), (1, 1029, 0.5), (11, 7, 3.5)]
WORDS = [
    ("ann", "café", 1250.5),
    ("ann", "NA", -3.0),
    ("007", "tea, green; hot", 12.25),
    ("7", "café", 2000.0),
    ("Zoë", 'the "best" $5 & €10', 0.125),
    ("Zoë", "null", 7.0),
]


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return pk.read_pairs(io.BytesIO(content), **{"value_range": RANGE, **options})


def text(rows, header=HEADER, sep=",", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=sep, **{"lineterminator": "\n", **options}).writerows(
        [header, *rows] if header else rows
    )
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


def assert_holds(data, rows):
    expected = pk.KVData.from_pairs(*zip(*rows, strict=True), value_range=data.value_range)
    assert data.keys == expected.keys
    assert list(map(type, data.keys)) == list(map(type, expected.keys))
    for name in ("sizes", "weights", "pair_keys"):
        np.testing.assert_array_equal(getattr(data, name), getattr(expected, name))
    np.testing.assert_allclose(data.pair_values, expected.pair_values, rtol=0, atol=1e-15)


def commas(rows):
    return [(user, key, str(value).replace(".", ",")) for user, key, value in rows]


def stamped(rows):
    return [(*row, 978300760 + i) for i, row in enumerate(rows)]


LAYOUTS = {
    "clean": text,
    "movielens csv": lambda r: text(stamped(r), ["userId", "movieId", "rating", "timestamp"]),
    "movielens tabs": lambda r: text(stamped(r), None, "\t"),
    "movielens colons": lambda r: "\n".join("::".join(map(str, row)) for row in stamped(r)),
    "no header": lambda r: text(r, None),
    "semicolons": lambda r: text(commas(r), sep=";"),
    "semicolons, no header": lambda r: text(commas(r), None, ";"),
    "semicolons, dots": lambda r: text(r, sep=";"),
    "quoted commas": lambda r: text(commas(r)),
    "pipes": lambda r: text(r, sep="|"),
    "all quoted": lambda r: text(r, quoting=csv.QUOTE_ALL),
    "bom": lambda r: text(r, None).encode("utf-8-sig"),
    "crlf": lambda r: text(r, lineterminator="\r\n"),
    "cr": lambda r: text(r, lineterminator="\r"),
    "utf-16": lambda r: text(r, sep="\t").encode("utf-16"),
    "utf-16-be, no bom": lambda r: text(r).encode("utf-16-be"),
    "utf-16-le, no bom": lambda r: text(r).encode("utf-16-le"),
    "utf-32": lambda r: text(r).encode("utf-32"),
    "cp1252": lambda r: text(r).encode("cp1252"),
    "decomposed accents": lambda r: text(r).replace("é", "e\u0301", 1),
    "gzip": lambda r: gzip.compress(text(r).encode()),
    "gzip of utf-16": lambda r: gzip.compress(text(r).encode("utf-16")),
    "title": lambda r: "Ratings, by user, of each movie\nExported;2024\n\n" + text(r, sep=";"),
    "padded title": lambda r: "Ratings,,\n,,\n" + text(r),
    "excel's hint": lambda r: "sep=;\n" + text(r, sep=";"),
    "blank rows": lambda r: "\n" + text(r).replace("\n", "\n\n,,\n  \n") + "\x1a",
    "header's case": lambda r: text(r, [" User ID", "ITEM_id ", " Rating "]),
    "chinese header": lambda r: text(r, ["用户ID", "键", "评分"]),
    "marks": lambda r: text(r, ["Student", "Subject", "Score"]),
    "a study's subjects": lambda r: text(r, ["Subject", "Activity", "Minutes"]),
    "likely names": lambda r: text(r, ["name", "activity", "minutes"]),
    "one name unknown": lambda r: text(r, ["customer", "product", "price_yen"]),
    "one id unknown": lambda r: text(r, ["userID", "artistID", "weight"]),
    "empty lines": lambda r: text(r, lineterminator="\r\r\n"),
    "padded cells": lambda r: text([[f" {cell} " for cell in row] for row in r]),
    "other order": lambda r: text([row[::-1] for row in r], HEADER[::-1]),
    "rows reversed": lambda r: text(r[::-1]),
    "extra columns": lambda r: text(
        [(i, *row, 9, "a\nb") for i, row in enumerate(r)], ["id", *HEADER, "price", "title"]
    ),
    "remarks left off": lambda r: text([(*r[0], "late"), *r[1:]], [*HEADER, "remark"]),
    "trailing separator": lambda r: text([(*row, "x", "") for row in r], [*HEADER, "remark"]),
    "pandas index": lambda r: pd.DataFrame(r, columns=HEADER).to_csv(),
    "xlsx": lambda r: workbook(data=[HEADER, *r]),
    "xlsx, no header": lambda r: workbook(data=r),
    "xlsx of text": lambda r: workbook(data=[HEADER, *commas(r)]),
    "untidy xlsx": lambda r: workbook(
        about=[["a", "cover", "sheet"]],
        data=[["Title"], [], [None, *HEADER], *[[None, *row] for row in r], []],
    ),
}


@pytest.mark.parametrize("rows", [RATINGS, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout, rows):
    assert_holds(read(LAYOUTS[layout](rows)), rows)


def test_the_truth_is_in_the_files_own_units():
    truth = read(text(RATINGS)).to_frame()
    assert truth.key.tolist() == [7, 31, 1029]
    assert truth.frequency.tolist() == [0.5, 0.5, 0.5]
    assert truth["mean"].tolist() == pytest.approx([4.25, 3.25, 1.75])


FRAMES = {
    "plain": lambda frame: frame,
    "numbered columns": lambda frame: frame.set_axis(range(3), axis=1),
    "text": lambda frame: frame.astype(str),
    "nullable": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype("category"),
    "indexed": lambda frame: frame.set_index(["key", "user"]),
    "blank row": lambda frame: frame.reindex(range(-1, len(frame))),  # makes integers floats
}


@pytest.mark.parametrize("rows", [RATINGS, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize("kind", FRAMES)
def test_dataframe(kind, rows):
    frame = FRAMES[kind](pd.DataFrame(rows, columns=HEADER))
    before = frame.copy()
    assert_holds(pk.read_pairs(frame, value_range=RANGE), rows)
    pd.testing.assert_frame_equal(frame, before)


def test_paths_and_open_files_whatever_their_names(tmp_path):
    path = tmp_path / "données.xlsx"
    path.write_text(text(WORDS), encoding="utf-8")
    with path.open("rb") as binary, path.open(encoding="utf-8") as decoded:
        for source in (path, str(path), binary, binary, decoded):
            assert_holds(pk.read_pairs(source, value_range=RANGE), WORDS)
        assert not binary.closed


def test_a_stream_that_cannot_seek():
    class Pipe:
        read = io.BytesIO(text(RATINGS).encode()).read

    assert_holds(pk.read_pairs(Pipe(), value_range=RANGE), RATINGS)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (text(RATINGS, ["a", "b", "c"]), {"user": "A", "key": " b", "value": "c"}),
        (text(RATINGS, ["a", "b", "c"]), {"user": 0, "key": 1, "value": 2}),
        (text(stamped(RATINGS), ["user", "key", "c", "d"]), {"value": "c"}),
        (text(RATINGS, ["user", "2", "3"]), {"header": True, "key": 1, "value": 2}),
        (text([(9, *row[::-1]) for row in RATINGS], None), {"user": 3, "key": 2, "value": 1}),
        (text([(*row, 1) for row in RATINGS], [*HEADER, "score"]), {"value": "value"}),
        (text(RATINGS, sep=" ").replace(" ", "   "), {"sep": " "}),
        ("Title\n\n" + text(RATINGS, None), {"skip": 1}),
        (workbook(a=[HEADER, *WORDS], b=[HEADER, *RATINGS]), {"sheet": "b"}),
        (workbook(a=WORDS, b=[["Title"], *RATINGS]), {"sheet": 1, "skip": 1}),
    ],
    ids=lambda item: "-".join(item) if isinstance(item, dict) else "",
)
def test_arguments_settle_what_is_otherwise_refused(content, options):
    assert_holds(read(content, **options), RATINGS)
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        read(content)


@pytest.mark.parametrize("repeats", [1, 1000])
@pytest.mark.parametrize(
    ("encoding", "keys"),
    [
        *[("cp1252", keys) for keys in ("café", "crème Zoë", "£5 Größe", "BMW Coupé")],
        ("cp1251", "чай сок"),
        ("cp1250", "żółć mąka masło"),
        ("gbk", "苹果 香蕉"),
        ("big5", "蘋果 香蕉"),
        ("shift_jis", "お茶 コーヒー"),
        ("cp949", "사과 우유"),
        *[(name, "a 茶") for name in ("utf-8", "utf-16", "utf-16-le", "utf-16-be")],
        *[(name, "1 2") for name in ("utf-16-le", "utf-16-be")],
    ],
)
def test_short_labels_among_many_digits(encoding, keys, repeats):
    keys = [int(key) if key.isdigit() else key for key in keys.split()]
    rows = [(user, key, user % 5) for user in range(1, 3 * repeats + 1) for key in keys]
    assert_holds(read(text(rows).encode(encoding)), rows)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_accent_in_a_file_that_starts_like_a_bitmap(encoding):
    rows = [*[(f"BM{user}", "tea", 1) for user in range(20_000)], ("x", "café", 2)]
    assert_holds(read(text(rows, None).encode(encoding)), rows)


@pytest.mark.parametrize(
    ("spelled", "keys"),
    [
        (["10", "9", "-1"], (-1, 9, 10)),
        (["10.0", "9.0"], (9, 10)),
        (["010", "009", "9"], ("009", "010", "9")),
        (["1.0", "1"], (1,)),
        (["7", "007"], ("007", "7")),
        (["7", "+7"], ("+7", "7")),
        (["1.10", "1.1"], ("1.1", "1.10")),
        (["NA", "nan", "None", "N/A"], ("N/A", "NA", "None", "nan")),
        (["9007199254740993", "9007199254740992"], (2**53, 2**53 + 1)),
    ],
)
def test_labels(spelled, keys):
    assert read(text([(i, key, i) for i, key in enumerate(spelled)])).keys == keys


@pytest.mark.parametrize(
    ("sep", "spelled", "decimal", "numbers"),
    [
        (";", ["1.234", "2,5"], None, [1234, 2.5]),
        (";", ["1,234", "2,5"], None, [1.234, 2.5]),
        (";", ["1.234", "0.125"], None, [1.234, 0.125]),
        (";", ["1.234", "2"], ",", [1234, 2]),
        (";", ["1.234", "2"], ".", [1.234, 2]),
        (";", ["1.234.567", "1\u202f234,5", "1,001"], None, [1234567, 1234.5, 1.001]),
        (",", ["1.234", "2"], None, [1.234, 2]),
        (",", ["1,001", "2.5", "1,234.5"], None, [1001, 2.5, 1234.5]),
        (",", ["\u22123", "+.5", "1E2", "２．５"], None, [-3, 0.5, 100, 2.5]),
    ],
)
def test_numbers(sep, spelled, decimal, numbers):
    data = read(text([(1, *pair) for pair in enumerate(spelled)], sep=sep), decimal=decimal)
    assert data.to_units(data.mean) == pytest.approx(numbers)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5).map(";".join), max_size=2),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_pandas_reads_what_a_walk_through_the_rows_reads(lines, end):
    def outcome():
        try:
            data = read(end.join(["user;key;value", "8;9;2,5", *lines]))
        except ValueError:
            return None
        return data.keys, data.sizes.tolist(), data.pair_values.tolist()

    quick = outcome()
    with mock.patch("pckv_lib.data.tables.text.parsed", return_value=None):
        assert quick == outcome()


def test_an_encoding_that_a_few_letters_cannot_show_is_named_and_can_be_passed():
    content = text([(1, "盐", 1), (2, "酒", 2)]).encode("gbk")
    assert "encoding=" in read(content).notes[0]
    assert read(content, encoding="gbk").keys == ("盐", "酒")


@pytest.mark.parametrize(
    "layout", ["movielens csv", "movielens colons", "all quoted", "semicolons"]
)
def test_an_even_table_is_not_read_row_by_row(layout, monkeypatch):
    monkeypatch.delattr("pckv_lib.data.tables.layout._fault")
    assert_holds(read(LAYOUTS[layout](WORDS[:4])), WORDS[:4])


@pytest.mark.parametrize("rows", [[["id"], ["007"]], [["id", "name"], ["a, b", "Zoë"]]])
def test_any_small_table_gives_its_rows(rows):
    for content in (text(rows, None).encode(), text(rows, None, ";").encode(), workbook(a=rows)):
        assert read_rows(io.BytesIO(content)) == list(enumerate(rows, 1))


def test_a_workbook_keeps_shown_zeros_and_rows_past_its_declared_size():
    book, saved, patched = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in [HEADER, (1, 7, 1), (2, 12, 2)]:
        book.active.append(row)
    for cell in book.active["B"]:
        cell.number_format = "000"
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(patched, "w") as new:
        assert b"A1:C3" in old.read("xl/worksheets/sheet1.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"A1:C3", b"A1:C2"))
    assert pk.read_pairs(patched, value_range=RANGE).keys == ("007", "012")


def test_what_is_inferred_is_said_not_to_be_private():
    inferred = read(text(RATINGS))
    assert sum("not private" in note for note in inferred.notes) == 1
    assert "not private" in inferred._repr_html_()
    public = read(text(RATINGS), value_range=(0, 5), key_domain=[1029, 5, 31, 7], n_users=8)
    assert not any("not private" in note for note in public.notes)
    assert (public.keys, public.value_range) == ((1029, 5, 31, 7), (0, 5))
    assert public.frequency.tolist() == [0.25, 0, 0.25, 0.25]
    assert read(text(RATINGS), key_domain=["7", "31", "1029"]).keys == ("7", "31", "1029")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Title\n" + text(RATINGS), "up to line 1 was taken as a title"),
        (text(RATINGS, None), "No header"),
        (text(WORDS).encode("cp1252"), "Windows-1252"),
        (text([("ann", "a", 1), ("ANN", "a", 2)]), "users 'ann' and 'ANN' look alike"),
        (text([(1, "tea", 1), (2, "ｔｅａ.", 2)]), "look alike"),
    ],
)
def test_every_assumption_is_noted(content, note):
    assert note in " ".join(read(content).notes)


@pytest.mark.parametrize(("duplicates", "kept"), [("mean", 3), ("first", 1), ("last", 2)])
def test_duplicates(duplicates, kept):
    content = text([(1, "a", 1), (1, "a", 6), (1, "a", 2)])
    with pytest.raises(ValueError, match='2 row.*"mean", "first" or "last"'):
        read(content)
    data = read(content, duplicates=duplicates)
    assert data.to_units(data.mean) == pytest.approx([kept])
    assert "2 row(s) repeated" in data.notes[-1]


LABELS = st.text("abNA09 ,;:|\t\"'é电$<", max_size=6).map(lambda middle: f"x{middle}x")


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.dictionaries(st.tuples(LABELS, LABELS), st.floats(-1e6, 1e6), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_survives_being_written_and_read(pairs, sep, encoding):
    rows = [(*pair, value) for pair, value in pairs.items()]
    content = text(rows, sep=sep).encode(encoding)
    assert_holds(read(content, value_range=(-1e6, 1e6), decimal="."), rows)
