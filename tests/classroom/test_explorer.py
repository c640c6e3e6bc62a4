import io
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import pckv_lib as pk
from pckv_lib.classroom.widgets import controls, picture, style


def scene(fig):
    ax = fig.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 7))

    def draw(epsilon):
        if epsilon == 5:
            raise RuntimeError("<b>five</b>")
        ax.plot([0.1, 0.9], [1, epsilon], label="line")
        ax.errorbar([0.5], [epsilon], [0.2])
        return f"$5 & <i>{epsilon}</i>"

    return draw


def explorer(value=1.0):
    return pk.Explorer(scene, "A line.", epsilon=controls.epsilon(value))


def test_a_frame_leaves_no_trace_and_explorers_share_nothing():
    moved, still = explorer(), explorer()
    before = still.png
    moved.set(epsilon=3).set(epsilon=2)
    assert moved.png == explorer(2).png != before == still.png
    assert moved.stage.full_redraws == 1


def test_a_blitted_frame_equals_a_full_redraw():
    live = explorer().set(epsilon=2)
    shown = np.asarray(Image.open(io.BytesIO(live.png)))
    live.stage.figure.set_layout_engine("none")
    assert np.array_equal(shown, picture.render(live.stage.figure))


@pytest.mark.parametrize(
    "change",
    [
        lambda ax, line, x: ax.set_ylim(0, x),
        lambda ax, line, x: ax.set_title(str(x)),
        lambda ax, line, x: ax.set_xlabel(str(x)),
        lambda ax, line, x: line.set_ydata([0, 1 / x]),
        lambda ax, line, x: ax.plot([], label=str(x)),
        lambda ax, line, x: ax.plot([], label="same", color=f"C{x}"),
    ],
)
def test_a_change_to_the_background_is_drawn_too(change):
    def changing(fig):
        ax = fig.subplots()
        (line,) = ax.plot([0, 1])
        return lambda x: change(ax, line, x)

    live = pk.Explorer(changing, x=[1, 2, 3])
    assert live.png != live.set(x=3).png


def test_an_error_is_shown_as_text_raised_and_recovered_from():
    live = explorer()
    live.controls["epsilon"].value = 5
    assert "RuntimeError: &lt;b&gt;five" in live.widget.children[-1].value
    with pytest.raises(RuntimeError):
        live.set()
    assert live.set(epsilon=1).png == explorer().png
    assert "&amp; &lt;i&gt;" in live.widget.children[-1].value
    with pytest.raises(RuntimeError):
        explorer(5)


def test_a_burst_from_several_threads_ends_on_the_right_picture():
    live = explorer()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: setattr(live.controls["epsilon"], "index", i % 12), range(50)))
    assert live.error is None
    assert live.png == explorer(live.values["epsilon"]).png


def test_the_output_holds_the_widget_and_a_still_picture():
    data, metadata = explorer()._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert Image.open(io.BytesIO(b64decode(data["image/png"]))).width == style.WIDTH * style.DPI
    assert metadata["image/png"]["alt"].startswith("A line.")
    assert "ε = 1" in data["text/plain"]


@pytest.mark.parametrize("values", [{"epsilon": 0.123}, {"n": 1}])
def test_set_names_what_is_allowed(values):
    with pytest.raises(ValueError, match="epsilon"):
        explorer().set(**values)


def test_the_still_picture_names_a_setting_at_the_left_end():
    assert "[ε = 0.1]" in repr(explorer(0.1))


def test_the_layout_does_not_drift_over_full_redraws():
    def overhanging(fig):
        ax, _ = fig.subplots(1, 2)
        ax.set_xticks([0, 0.93], ["", "a long label that overhangs its axes"])
        return lambda x: ax.set_title(x)

    live = pk.Explorer(overhanging, x=["a", "b", "c"])
    assert live.png == live.set(x="a").set(x="b").png


def test_widgets_among_the_defaults_are_the_controls_only_if_no_others_are_given():
    slider = controls.slider("a", [1, 2], 2)

    def scene(fig):
        return lambda a=slider, b=5: f"{type(a).__name__} {b}"

    assert pk.Explorer(scene).controls == {"a": slider}
    assert pk.Explorer(scene).caption == "int 5"
    assert pk.Explorer(scene, b=[7]).caption == "SelectionSlider 7"
