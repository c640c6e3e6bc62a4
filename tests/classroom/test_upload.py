import datetime
import gzip
import inspect
import re

import pytest

import pckv_lib as pk
from pckv_lib.classroom.upload import _HINTS, Upload, _parsed
from pckv_lib.classroom.widgets.comparison import compare

pytestmark = pytest.mark.filterwarnings("error:Glyph")
PRICES = {"<b>x</b>": 20, "$5 & $10": 50, "苹果": 80}
CSV = "user,key,value\n" + "".join(
    f"{user},{key},{price}\n" for user in range(2000) for key, price in PRICES.items()
)


@pytest.fixture
def upload():
    return Upload()


def choose(upload, content, name="mine.csv", value_range="0, 100"):
    content = content.encode() if isinstance(content, str) else content
    stamp = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    file = {"name": name, "type": "", "size": len(content), "last_modified": stamp}
    upload.chooser.value = (file | {"content": memoryview(content)},)
    upload.fields["value_range"].value = value_range


def test_it_opens_on_an_example_and_stores_a_still(upload):
    data, metadata = upload._repr_mimebundle_()
    assert data["image/png"] and "True and estimated" in metadata["image/png"]["alt"]
    assert data["application/vnd.jupyter.widget-view+json"]["model_id"] == upload.widget.model_id
    assert "17,549 users" in data["text/plain"] and "diabetes" in upload.table.value
    assert list(upload.fields) == ["value_range"]


def test_every_argument_has_a_box_for_when_it_is_asked_for():
    assert set(_HINTS) == set(inspect.signature(pk.read_pairs).parameters) - {"path"}


def test_the_range_is_asked_for_and_never_taken_from_the_file(upload):
    choose(upload, CSV, value_range="")
    assert upload.data is None and "value_range=(1, 5)" in upload.status.value
    assert list(upload.fields) == ["value_range"]


def test_a_file_is_shown_in_its_own_units_and_its_keys_stay_text(upload):
    upload.explorer.set(epsilon=10.0)
    choose(upload, gzip.compress(CSV.encode()), "<i>mine</i>.csv.gz")
    assert upload.data.n == 2000 and upload.explorer.values["epsilon"] == 10
    assert "not private" in upload.status.value and "<i>" not in upload.status.value
    table = upload.table.value
    assert "&lt;b&gt;x&lt;/b&gt;" in table and "苹果" in table and "$5" not in table
    means = re.findall(r"<td>([\d.]+)</td><td>([\d.]+)</td></tr>", table)
    assert [float(true) for true, _ in means] == [50, 20, 80]
    assert [float(estimate) for _, estimate in means] == pytest.approx([50, 20, 80], abs=6)
    labels = [tick.get_text() for tick in upload.explorer.stage.figure.axes[0].get_yticklabels()]
    assert labels == [r"\$5 & \$10", "<b>x</b>", "苹果"]


def test_every_control_moves_the_picture_and_the_table(upload):
    explorer = upload.explorer
    for name, control in explorer.controls.items():
        seen = set()
        for index in (0, len(control.options) - 1):
            control.index = index
            assert explorer.error is None
            seen |= {explorer.png, upload.table.value}
        assert len(seen) == 4, name


def test_a_refusal_replaces_the_picture_until_an_argument_settles_it(upload):
    choose(upload, "user,key,value\n1,a,1\n1,a,3\n2,b,5\n")
    assert upload.data is upload.explorer is None and not upload._view.children
    assert list(upload.fields) == ["value_range", "duplicates"] and "repeat" in repr(upload)
    assert "image/png" not in upload._repr_mimebundle_()[0]
    upload.fields["duplicates"].value = "mean"
    upload.fields["value_range"].value = "0, 10"
    assert upload.error is None and upload.data.value_range == (0, 10)
    assert upload.data.to_units(upload.data.mean) == pytest.approx([2, 5])
    upload.fields["value_range"].value = "wide"
    assert "value_range must" in upload.status.value


def test_columns_can_be_given_by_name_or_position(upload):
    choose(upload, "p,q,r,s\n4,x,1,7\n2,y,2,8\n")
    for name, typed in {"user": "r", "key": "1", "value": '"p"', "key_domain": "y, x"}.items():
        upload.fields[name].value = typed
    assert upload.data.keys == ("y", "x") and upload.data.to_units(
        upload.data.mean
    ) == pytest.approx([2, 4])


def test_a_path_serves_for_large_files_until_another_is_chosen(upload, tmp_path):
    upload.path.value = str(tmp_path / "large.csv")
    assert isinstance(upload.error, FileNotFoundError | ValueError)
    (tmp_path / "there.csv").write_text(CSV, "utf-8")
    upload.path.value = str(tmp_path / "there.csv")
    upload.fields["value_range"].value = "0, 100"
    earlier = upload.explorer.widget
    assert upload.data.n == 2000
    choose(upload, "user,key,value\n1,a,1\n2,a,3\n")
    assert (upload.data.n, upload.data.d, upload.path.value) == (2, 1, "")
    assert earlier.comm is None


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("sep", r"\t", "\t"),
        ("sep", " ", " "),
        ("sep", "::", "::"),
        ("decimal", ",", ","),
        ("encoding", "utf-16", "utf-16"),
        ("value", "price in $ ", "price in $"),
        ("value", "'2020'", "2020"),
        ("value_range", "(-1.5, 2)", (-1.5, 2)),
        ("key_domain", "007, NA", ["007", "NA"]),
        ("key_domain", '["a, b", "c"]', ["a, b", "c"]),
    ],
)
def test_boxes_take_what_a_student_would_type(name, typed, meant):
    assert _parsed(name, typed) == meant


def test_the_boxes_do_not_carry_over_to_the_next_file(upload, tmp_path):
    upload.fields["value_range"].value = "0, 100"
    choose(upload, "user,key,value\n1,a,1\n1,a,3\n")
    upload.fields["duplicates"].value = "mean"
    assert upload.data.n == 1
    (tmp_path / "next.csv").write_text("user,key,value\n1,a,1\n2,a,0\n")
    upload.path.value = str(tmp_path / "next.csv")
    assert upload.data.value_range == (-1, 1) and upload.arguments == {}
    assert "duplicates" not in upload.fields


def test_editing_a_box_leaves_the_controls_alone_even_through_a_refusal(upload):
    choose(upload, CSV)
    before = upload.explorer.set(epsilon=10.0, padding=2, mechanism="PCKV-GRR", run=4).values
    upload.fields["value_range"].value = "0, 1"
    assert upload.explorer is None
    upload.fields["value_range"].value = "0, 100"
    assert upload.explorer.values == before


def test_data_with_no_pairs_is_refused():
    with pytest.raises(ValueError, match="at least one pair"):
        compare(pk.KVData.from_pairs([], [], [], key_domain=[0], n_users=2))
