"""A table that may not mean what it seems to is read rightly, or refused with the way out."""

import io

import pandas as pd
import pytest

import pckv_lib as pk

pytestmark = pytest.mark.filterwarnings("error")
HEADER = "user,item,rating\n"
GOOD = HEADER + "ann,tea,1\nbob,jam,3\n"
BY_ITEM = "".join(f"book{i % 2},reader{i},{i % 5 + 1},{1400000000 + i}\n" for i in range(6))


def read(content, encoded="utf-8", **options):
    return pk.read_pairs(io.BytesIO(content.encode(encoded)), **{"value_range": (1, 5), **options})


def test_the_range_never_comes_from_the_data():
    assert pk.read_pairs(io.StringIO(HEADER + "1,a,0.25\n2,a,0.5\n")).value_range == (-1, 1)
    salaries = HEADER + "".join(f"{i},pay,{30_000 + i}\n" for i in range(999)) + "999,pay,987654\n"
    with pytest.raises(ValueError, match=r"line 1001.*-1 to 1.*such as value_range=\(1, 5\)"):
        pk.read_pairs(io.StringIO(salaries))
    assert read(salaries, value_range=(0, 10**6)).value_range == (0, 10**6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD + "cy,tea,-99\n", "line 4: the value -99 is outside value_range"),
        ("1,5,1700000000\n2,5,1700000900\n", "line 2: the value 1700000900 is outside"),
        (HEADER + "1,5,20240131\n", "line 2: the value 20240131 is outside"),
        *[
            (GOOD + f"{name},all,4\n", f"line 4: the user '{name}' looks like a row of totals")
            for name in ("Total", "TOTAL:", "1 Total", "Grand Total", "Sub-total", "合计")
        ],
        *[
            (GOOD + f"{name},tea,4\n{name},jam,2\n", "line 4: the user .* stands for a missing one")
            for name in ("NA", "NULL", r"\N", "#N/A", "nan", "None", "?")
        ],
        (HEADER + "123456789012345000,a,1\n123456789012345000,b,2\n", "line 2.*rounded"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused_with_its_line(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize("key", ["Subtotal", "Colgate Total", "NULL", "1000000000000000"])
def test_a_doubtful_key_is_settled_by_the_list_of_keys(key):
    content = GOOD + f"cy,{key},2\n"
    with pytest.raises(ValueError, match="line 4.*key_domain="):
        read(content)
    assert read(content, key_domain=["tea", "jam", key]).frequency.tolist() == [1 / 3] * 3


def test_labels_that_only_resemble_doubtful_ones_are_read():
    data = read(HEADER + "Nan,NA,1\nNa,Total Recall,2\nSumi,None,3\n")
    assert (data.n, data.keys) == (3, ("NA", "None", "Total Recall"))
    assert read("123456789012345000,a,1,978300760\n123456789012345001,b,2,978300761\n").n == 2


def test_a_key_that_may_come_first_is_settled_by_user_and_key():
    with pytest.raises(ValueError, match="user=1 and key=0.*user=0 and key=1"):
        read(BY_ITEM)
    assert read(BY_ITEM, user=1, key=0).keys == ("book0", "book1")
    assert read(BY_ITEM, user=0, key=1).n == 2


def test_a_few_russian_words_are_read():
    assert read(HEADER + "1,чай,5\n1,сок,2\n2,чай,4\n", "cp1251").keys == ("сок", "чай")


def test_pandas_default_header_is_settled_by_one_answer():
    content = pd.DataFrame([(5, 8, 1), (6, 8, 2)]).to_csv(index=False)
    assert read(content, header=True).keys == (8,)
    assert read(content, header=False).keys == (1, 8)


def test_a_wide_table_is_given_a_line_that_reads_it():
    content = "person,figs,nuts,oats\nann,1,,3\nbob,5,2,\n"
    with pytest.raises(ValueError, match="wide, with a column for each key") as refusal:
        read(content)
    line = str(refusal.value).rpartition(": ")[2]
    data = eval(line, {"pk": pk, "table": pd.read_csv(io.StringIO(content)), "low": 1, "high": 5})
    assert (data.n, data.keys) == (2, ("figs", "nuts", "oats"))
    assert data.to_units(data.mean) == pytest.approx([3, 2, 3])
