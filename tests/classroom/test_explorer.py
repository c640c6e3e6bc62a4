import io
import subprocess
import sys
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
        lambda ax, line, x: ax.set_title("line\n" * x),
        lambda ax, line, x: ax.set_title(str(x), loc="left"),
        lambda ax, line, x: ax.figure.suptitle(str(x)),
        lambda ax, line, x: ax.plot([0, 10 * x]),
        lambda ax, line, x: (ax.clear(), ax.plot([0, x]), ax.set_title(str(x))),
        lambda ax, line, x: (ax.plot([0, 1], label=str(x)), ax.legend(loc="lower right")),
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
    opening = live.png
    assert opening != live.set(x=3).png
    assert live.set(x=1).set(x=2).png == opening


def test_a_moving_title_is_drawn_as_usual_over_the_same_background():
    def titled(fig):
        ax = fig.subplots()
        return lambda x: ax.set_title(f"x = {x}", color="red")

    live = pk.Explorer(titled, x=[1, 2, 30]).set(x=30)
    assert live.stage.full_redraws == 1
    live.stage.figure.set_layout_engine("none")
    assert np.array_equal(Image.open(io.BytesIO(live.png)), picture.render(live.stage.figure))


def test_open_limits_hold_the_first_frame_and_widen_for_another():
    def unlimited(fig):
        ax = fig.subplots()
        return lambda top: ax.plot([0, top])

    live = pk.Explorer(unlimited, top=[1, 10, 100])
    tops = [live.set(top=top).stage.figure.axes[0].get_ylim()[1] for top in (100, 1)]
    assert tops == pytest.approx([105, 10.5])


def test_a_set_up_cell_does_not_wait_for_matplotlib():
    cell = """
import sys
from pckv_lib.classroom.figures import lesson01 as figures
assert not {"matplotlib", "ipywidgets", "pandas"} & set(sys.modules)
assert figures.noise_density().png
"""
    subprocess.run([sys.executable, "-c", cell], check=True)


def test_a_beginner_s_slips_are_named():
    from matplotlib import pyplot

    with pytest.raises(TypeError, match=r"scene\(fig\).*draw\(epsilon\)"):
        pk.Explorer(lambda epsilon: None, epsilon=[1])
    with pytest.raises(TypeError, match="return draw"):
        pk.Explorer(lambda fig: None, epsilon=[1])
    before = pyplot.get_fignums()
    with pytest.raises(ValueError, match=r"ax\.plot"):
        pk.Explorer(lambda fig: lambda x: pyplot.figure(), x=[1])
    assert pyplot.get_fignums() == before


def test_an_error_inside_matplotlib_is_shown_at_the_student_s_line():
    def uneven(fig):
        ax = fig.subplots()
        return lambda n: ax.plot([0, 1], range(n))

    live = pk.Explorer(uneven, n=[1, 2, 3])
    live.controls["n"].value = 3
    words = live.widget.children[-1].value
    assert "failed at n = 3" in words and "ax.plot([0, 1], range(n))" in words
    assert "same first dimension" in words and words.count(", line ") == 1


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
