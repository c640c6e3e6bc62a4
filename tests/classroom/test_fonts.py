"""A user's Chinese labels in a plot."""

import warnings

import pytest

import pckv_lib as pk
from pckv_lib.classroom.widgets import comparison, fonts
from tests.needs import need


def explorer(place):
    def scene(fig):
        ax = fig.subplots()
        ax.bar(["苹果" if place == "tick" else "a"], [1], label="水果" * (place == "legend") or "b")
        return lambda epsilon: ax.text(0, 0.5, "隐私" * (place == "moving"))

    return pk.Explorer(scene, epsilon=[1, 2]).set(epsilon=2)


def notes(shown):
    return [text.get_text() for text in shown.stage.figure.texts]


@pytest.mark.parametrize("place", ["tick", "legend", "moving"])
def test_an_installed_font_draws_every_letter(place):
    need(fonts._installed(), "no CJK font is installed")
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of each letter that it cannot draw
        assert notes(explorer(place)) == []


def own_data():
    return comparison.compare(pk.KVData.from_pairs([1, 2, 3], ["苹果", "苹果", "ข้าว"], [1, 0, -1]))


def test_a_user_s_own_keys_are_drawn():
    need(fonts._installed(), "no CJK font is installed")
    with warnings.catch_warnings(action="error"):
        shown = own_data()
    labels = shown.stage.figure.axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["苹果", "(rank 2)"]  # the second is Thai
    assert notes(shown) == []


def test_with_no_font_the_plot_says_what_to_install(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    assert notes(explorer("moving")) == notes(own_data()) == [fonts.ADVICE]
    plain, chinese = (explorer(place).stage.frame({"epsilon": 1})[0] for place in ("none", "tick"))
    assert plain.getpixel((100, 3)) == (255, 255, 255) != chinese.getpixel((100, 3))
