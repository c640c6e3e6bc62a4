"""What `read_pairs` cannot read for certain, it refuses with the place and the way out."""

import gzip
import io
import zipfile

import pandas as pd
import pytest

import pckv_lib as pk
from pckv_lib import _memory
from pckv_lib.data.tables import files

HEADER = "user,key,value\n"
GOOD = HEADER + "1,a,1\n2,b,2\n"


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return pk.read_pairs(io.BytesIO(content), **{"value_range": (0, 5), **options})


def workbook(rows):
    file = io.BytesIO()
    pd.DataFrame(rows, columns=["user", "key", "value"]).to_excel(file, index=False)
    return file.getvalue()


def archive(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("ratings.csv", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        *[
            (f"x,a,{cell},9", "finite number")
            for cell in ("NaN", "inf", "1e999", "NA", "1_0", "$5")
        ],
        ("x,a,,9", "value .* missing"),
        ("x,,1,9", "key is missing"),
        (",a,1,9", "user is missing"),
        ("user,key,value,time", "finite number"),
        ("x,a,3,5,9", "expected 4 cells, got 5"),
        ("x,3,9", "expected 4 cells, got 3"),
        ("The end", "key is missing|expected 4 cells, got 1"),
        ("x,a,1,9,9\ny,1,9", "expected 4 cells, got 5"),
        ('x,a,1,"\ny,b,1,"', "close its quote"),
        ('x,"a,1,9', "quoted cell"),
        ('x,"a,1,9\ny,b",1,9', "close its quote"),
        ('x,a,"2,5",9', "decimal="),
        ("x,a,7,9", "7 is outside value_range"),
        ("1.23457E+11,a,1,9", "spreadsheet has rounded"),
        ("x,a\0,1,9", "NUL"),
    ],
)
@pytest.mark.parametrize("before", [1, 150])
def test_a_bad_row_is_reported_with_its_line(row, cause, before):
    good = "".join(f"{i},a,1.5,9\r\n" for i in range(before))
    content = f'"Two-line\ntitle"\n\nuser,key,value,time\n{good}\n{row}\nz,a,2,9\n'
    with pytest.raises(ValueError, match=rf"(?s)line {before + 6}\b.*({cause})"):
        read(content, value_range=(0, 5))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("\n \n", "no rows"),
        (",,\n,,\n", "no rows"),
        (HEADER, "no rows"),
        ("user,key\n1,a\n", "three columns"),
        ("a,b;c,1;2\nd,e;f,3;4\n", "',' or ';': pass sep="),
        ("user;key;value\n1;a;2\n1;b;1.234\n", "line 3.*1.234 or 1234.*decimal="),
        (HEADER + '1,a,"1,234"\n1,b,2\n', "line 2.*1.234 or 1234.*decimal="),
        (HEADER + "1,a,3,5\n2,a,4,5\n", "line 2: expected 3 cells"),
        ("user,key,value,remark\n1,a,1,\n2,a,2,\n3,a,3,5,\n", "line 4: expected 4 cells"),
        ("user,key,timestamp\n1,a,5\n", "usual name for the value.*value="),
        ("user,key,value,value\n1,a,1,2\n", r"position 2\) or 'value' \(position 3"),
        ("user,2020,2021\nann,3,4\nbob,5,6\n", "line 1 could be a header or data"),
        ("ann,tea,n/a\nbob,milk,2\n", "line 1 could be a header or data"),
        ("ann,tea,good\nbob,tea,2\n", "line 1 could be a header or data"),
        ("1,a,oops\n2,b,2\n", "line 1: the value"),
        ("1,a\n2,b,2\n3,b,3\n", "line 1"),
        ("id,user,key,value\n0,1,a,1\n1,2,a,1\n2;3;a;1\n", "line 4: expected 4 cells"),
        ("9,z,9\n" + GOOD, "line 1 looks like data.*skip=1"),
        ("1\ta\t1.234\n2\tb\t5\n", "line 1.*1.234 or 1234.*decimal="),
        ("user,age,height\nann,3,170\n", "usual name for the key"),
        ("item,rating,date\ntea,3,2024-03-01\n", "usual name for the user"),
        ("user;key;value\n1;a;2,5\n1;b;1.5\n", "line 3.*decimal mark"),
        ("0,1,2\n5,6,1\n7,6,2\n", "line 1 could be a header or data"),
        ("Student,Subject,Score,Term\nann,art,5,1\n", "user could be.*key.*user= and key="),
        (HEADER + "4E+17,a,1\n4E+17,b,2\n", "line 2.*rounded"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(99)), "not a table.*image/png"),
        (b"\xff\xd8\xff\xe0" + bytes(range(99)), "not a table.*image/jpeg"),
        ('[\n {"user": 1, "key": 2, "value": 3}\n]', "is JSON"),
        ('{"user": 1, "key": 2, "value": 3}\n' * 2, "is JSON"),
        ("<!DOCTYPE html>\n<p>a, b, c", "web page"),
        (GOOD.encode("utf-16")[:-1], "not utf-16"),
        (gzip.compress(GOOD.encode(), mtime=0)[:-9], "cut short"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16), r"old \.xls"),
    ],
)
def test_a_doubtful_file_is_refused(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_byte_outside_the_encoding_is_reported_with_its_line():
    with pytest.raises(ValueError, match="line 4 is not utf-8.*encoding="):
        read(GOOD.encode() + b"4,\x81,1\n", encoding="utf-8")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("row", "cause"),
    [("1E+18,7,1", "rounded"), ("NA,7,1", "missing"), ("1,7,True", "number"), ("1,7,9", "outside")],
)
def test_a_late_bad_row_among_numbers(row, cause, end):
    rows = [HEADER.strip(), *(f"{i},7,1" for i in range(2, 200)), row, "", ""]
    with pytest.raises(ValueError, match=f"line 200: .*{cause}"):
        read(end.join(rows))


def test_bad_workbooks():
    for content, message in [
        (workbook([(1, "a", 1), (2, "a", "x")]), "row 3: the value"),
        (workbook([(1, "a", 1), (2, "a", pd.Timestamp("2024-05-03"))]), "row 3: the value"),
        (workbook([(1, "a", 1), (2, "#N/A", 2)]), "row 3: the key is missing"),
        (workbook([(4e17, "a", 1), (4e17, "b", 2)]), "row 2: the user.*rounded"),
        (workbook([(1, "a", 1)])[:-50], "damaged"),
        (archive(GOOD), "ratings.csv.*unpack it"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(content)
    with pytest.raises(ValueError, match="sheet must be one of 'Sheet1'"):
        read(workbook([(1, "a", 1)]), sheet="other")


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, pd.NaT, " "])
@pytest.mark.parametrize("column", ["user", "key", "value"])
def test_a_missing_cell_in_a_dataframe_is_reported_with_its_index(column, missing):
    frame = pd.DataFrame({"user": [1, 2], "key": [1, 2], "value": [1, 2]}, ["p", "q"], dtype=object)
    frame.loc["q", column] = missing
    with pytest.raises(ValueError, match=f"index 'q': the {column} .*missing"):
        pk.read_pairs(frame)


def test_a_number_that_is_both_a_name_and_another_position():
    frame = pd.DataFrame({"user": [1, 2], "key": [1, 2], 3: [1, 2], "other": [5, 6]})
    with pytest.raises(ValueError, match="a position or a name"):
        pk.read_pairs(frame, value=3)
    assert pk.read_pairs(frame, value="3", value_range=(1, 2)).mean.tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        *[("user", column) for column in (-1, 1.5, True, 1, 3, "nobody")],
        *[("key_domain", keys) for keys in ("ab", ["a"], ["a", "b", "a"], ["a", "b", 1, "1"], [])],
        ("value_range", (1, 1)),
        ("duplicates", "drop"),
        ("n_users", 1),
        ("sep", ""),
        ("decimal", ";"),
        ("encoding", "klingon"),
        ("encoding", "hex"),
        ("header", 0),
        ("skip", -1),
        ("sheet", 0),
    ],
)
def test_a_bad_argument_is_named(name, argument):
    with pytest.raises((ValueError, TypeError), match=name):
        read(GOOD, **{name: argument})


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(TypeError, match="path must be.*got bytes"):
        pk.read_pairs(GOOD.encode())
    with pytest.raises(FileNotFoundError):
        pk.read_pairs(tmp_path / "absent.csv")


def test_the_size_limit_counts_unpacked_bytes(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 20_000)
    rows = [(i, "a", i % 5) for i in range(3000)]
    plain = (HEADER + "".join(f"{u},{k},{v}\n" for u, k, v in rows)).encode()
    two_members = gzip.compress(plain) + gzip.compress(b"\n")  # declares only the last one's size
    packed = [gzip.compress(plain), two_members, workbook([(1, "a", 1)] * 500)]
    assert max(map(len, packed)) < files.MAX_BYTES
    for content in [plain, *packed]:
        with pytest.raises(ValueError, match="more than the limit of .* GB.*sample"):
            read(content)


def test_the_row_limit_is_checked_before_any_row_is_parsed(monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 3)
    assert read(GOOD).n == 2
    with pytest.raises(ValueError, match="limit of 3 rows"):
        read(HEADER + "bad row\n" * 3)
    with pytest.raises(ValueError, match="limit of 3 rows"):
        pk.read_pairs(pd.DataFrame({"user": range(4)}))


def test_a_file_that_will_not_fit_in_memory(monkeypatch):
    monkeypatch.setattr(_memory, "available", lambda: 10**7)
    with pytest.raises(ValueError, match="GB of memory.*sample"):
        read(HEADER + "1,a,1\n" * 2_000_000)


def test_a_file_without_line_breaks():
    with pytest.raises(ValueError, match="could be a header or data|is not a header"):
        read("1," * 2**12)
