"""The catalogues are complete and faithful, and what is made from them loses nothing."""

import json

import nbformat
import pytest
from babel.messages import Catalog

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import catalogues, editions, folders, paragraphs, running, sources
from pckv_lib.classroom.widgets import picture
from scripts import translate

NAMES = list(translate.originals())
PAGE = """\
# A title

> **Definition.** A line that
> wraps, with $x$.
>
> $\\displaystyle a = b$.

1. First item,
   wrapped.
   - Inner item

<details><summary>Hint</summary>

$$
\\mathrm{not prose}
$$

```python
# not prose
```

</details>

| some | heads |
|---|---|
| `a\\|b` | words |
"""


@pytest.mark.parametrize("language", catalogues.OTHERS)
@pytest.mark.parametrize("name", NAMES)
def test_the_catalogue_is_complete_and_faithful(name, language):
    if name[:2].isdecimal() and not catalogues.path(name, language).exists():
        pytest.skip("this lesson is not translated yet")
    found = list(translate.problems(translate.read(name, language), translate.english(name)))
    assert not found, f"run scripts/translate.py {name}, as in docs/contributing.md"


def test_every_catalogue_has_an_original():
    assert {file.stem for file in catalogues.FOLDER.glob("*/*.po")} <= set(NAMES)


def test_entries_are_the_prose_and_leave_the_structure():
    assert paragraphs.entries(PAGE) == [
        "A title",
        "**Definition.** A line that wraps, with $x$.",
        "First item, wrapped.",
        "Inner item",
        "Hint",
        "| some | heads |",
        "| `a\\|b` | words |",
    ]
    assert paragraphs.translated(PAGE, str) == PAGE
    shouted = paragraphs.translated(PAGE, str.upper)
    assert paragraphs.entries(shouted.lower()) == [e.lower() for e in paragraphs.entries(PAGE)]
    assert shouted.count("not prose") == 2 and "<summary>HINT</summary>" in shouted
    kinds = [[token.type for token in paragraphs.PARSER.parse(text)] for text in (PAGE, shouted)]
    assert kinds[0] == kinds[1]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("$p$", "$q$", "lacks the formula p"),
        ("$p$", "$p$ 和 $p$", "adds the formula p"),
        ("`grr`", "grr", "lacks the code grr"),
        ("03_grr", "04_grr", "lacks the link 03_grr.ipynb"),
        ("300 万", "3 万", "lacks the number 3000000"),
        ("2.5%", "2.5", "lacks the number 2.5%"),
        ("−1", "1", "lacks the number −1"),
        ("{{n}}", "{{m}}", "lacks the placeholder {{n}}"),
        ("** 见", "**见", "adds the literal mark *"),
        ("**注意", "- **注意", "must be one line, of the same kind as the English"),
    ],
)
def test_an_unfaithful_translation_is_found(old, new, fault):
    english = "**Note.** See [`grr`](03_grr.ipynb): $p$ is 2.5% for 3 million, {{n}} or −1."
    chinese = "**注意。** 见 [`grr`](03_grr.ipynb)：对 300 万、{{n}} 或 −1，$p$ 为 2.5%。"
    assert list(translate.faults(english, chinese)) == []
    assert fault in translate.faults(english, chinese.replace(old, new))


def test_an_edit_outdates_its_own_entry_alone(tmp_path, monkeypatch):
    catalogue = Catalog("zh")
    catalogue.add("Noise hides every answer.", "噪声隐藏每个答案。")
    catalogue.add("Summary", "小结")
    wanted = ["Noise hides no answer.", "Summary", "A wholly different line"]
    assert [problem[:5] for _, problem in translate.problems(catalogue, wanted)] == [
        "stale",
        "missi",
        "missi",
    ]
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    monkeypatch.setattr(translate, "english", lambda _: wanted)
    translate.write(catalogue, "edited", "zh")
    translate.write(translate.updated("edited", "zh"), "edited", "zh")
    left = translate.problems(translate.read("edited", "zh"), wanted)
    assert [problem[:5] for _, problem in left] == ["fuzzy", "missi"]
    shown = map(catalogues.translator("edited", "zh"), wanted)
    assert list(shown) == [wanted[0], "小结", wanted[2]]


def start(folder, *options):
    assert cli.main(["start", str(folder), "--no-launch", *options]) == 0
    return {path: path.read_bytes() for path in folder.rglob("*.ipynb")}


def test_chinese_lessons_have_the_english_code_and_chinese_prose(tmp_path):
    made = start(tmp_path, "--language", "zh", "--solutions")
    assert len(made) == 2 * len(folders.source_files())
    for path in made:
        ours = sources.saved(path)
        english = sources.saved(folders.lessons_directory() / path.relative_to(tmp_path))
        unchanged = set(editions.entries(english)) <= set(editions.entries(ours))
        assert unchanged != catalogues.path(path.stem, "zh").exists(), path.name
        for cell, original in zip(ours.cells, english.cells, strict=True):
            assert (cell.id, cell.metadata) == (original.id, original.metadata)
            if cell.cell_type == "code":
                assert cell.source == original.source
                for shown, stored in zip(cell.outputs, original.outputs, strict=True):
                    if "phrases" in stored.get("metadata", {}):  # a proof's reasons are translated
                        shown.data["text/latex"] = stored.data["text/latex"]
                    assert shown.get("data") == stored.get("data")
    told = [path.stem for path, text in made.items() if editions.notice("zh").encode() in text]
    assert told == [folders.source_files()[0].stem] * 2


@pytest.mark.parametrize(("first", "second"), [("en", "zh"), ("zh", "en")])
def test_one_language_never_overwrites_the_other(tmp_path, capsys, first, second):
    start(tmp_path, "--language", first)
    mine = min(tmp_path.glob("*.ipynb"))
    mine.write_bytes(mine.read_bytes().replace(b" = ...", b" = 1"))
    before = {path: path.read_bytes() for path in tmp_path.glob("*.ipynb")}
    assert start(tmp_path, "--language", second).items() > before.items()
    assert running.edition(tmp_path / second / mine.name)[1] == second
    capsys.readouterr()
    assert cli.main(["progress", str(tmp_path)]) == 0
    rows = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert {mine.stem, f"{second}/{mine.stem}"} <= rows


def test_an_unknown_language_is_refused_with_the_list(tmp_path, capsys):
    with pytest.raises(SystemExit):
        cli.main(["start", str(tmp_path), "--language", "xx"])
    assert "en, zh" in capsys.readouterr().err.replace("'", "")
    assert not any(tmp_path.iterdir())


def test_assignments_and_homework_in_chinese(tmp_path, capsys):
    (tmp_path / "class.txt").write_text("s1\n")
    commands = [
        ["nbgrader", str(tmp_path)],
        ["homework", str(tmp_path), str(tmp_path / "class.txt")],
    ]
    for command in commands:
        assert cli.main([*command, "--language", "zh"]) == 0
        assert cli.main(command) == 1
        assert "--language zh" in capsys.readouterr().err
    first = folders.source_files()[0].stem
    assert "练习" in (tmp_path / f"source/{first}/{first}.ipynb").read_text("utf-8")
    key = min(tmp_path.glob("homework/*.json"))
    assert "课作业" in (tmp_path / f"source/{key.stem}/{key.stem}.ipynb").read_text("utf-8")
    problem = json.loads(key.read_bytes())["s1"]["problem"]
    assert "。" in problem and "{{" not in problem


def test_a_picture_drawn_again_has_its_notebook_s_language(tmp_path, monkeypatch):
    english, path = "Lessons", tmp_path / "renamed.ipynb"
    nbformat.write(nbformat.v4.new_notebook(metadata=editions.mark("general", "zh")), path)
    for session, alt in ((path, "课程"), (tmp_path / "gone.ipynb", english)):
        monkeypatch.setenv("JPY_SESSION_NAME", str(session))
        assert picture.bundle(b"", english, "")[1]["image/png"]["alt"] == alt


def test_the_reasons_in_a_displayed_proof_are_entries():
    proof = "Then\n\n$$\nx \\le |x| && \\text{(1)}\\ \\text{ drop the sign}\n$$"
    assert paragraphs.entries(proof) == ["Then", "drop the sign"]
    assert paragraphs.translated(proof, str.upper).endswith("\\text{ DROP THE SIGN}\n$$")
