"""The package's shape, and the files that describe its environments."""

import ast
import subprocess
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest
import yaml

import pckv_lib as pk

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "pckv_lib").rglob("*.py"))
}
MAY_IMPORT = {
    "data": {"data"},
    "mechanisms": {"mechanisms", "data"},
    "analysis": {"analysis", "mechanisms", "data", "theory"},  # an audit may trace with pk.law
    "theory": {"theory"},
}


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(pk, name).__doc__ for name in pk.__all__)


def test_running_a_mechanism_loads_no_heavy_library():
    program = (
        "import sys, pckv_lib as pk; pk.PCKVUE(1, 5).collect(pk.datasets.synthetic(50, 5));"
        "pk.GRR, pk.OUE, pk.Laplace, pk.KVUE, pk.PrivKVM, pk.compose, pk.audit;"
        "print({'sympy', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def imports_of(module):
    """The library's modules that this one imports, in functions and under TYPE_CHECKING too."""
    path, found = MODULES[module], set()
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{source}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else source for name in names}
    return found & MODULES.keys()


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    inside = [module for module in MODULES if module.split(".")[1:2] == [layer]]
    imported = {name.removeprefix("pckv_lib.") for module in inside for name in imports_of(module)}
    assert {name.split(".")[0] for name in imported if name[0] != "_"} <= MAY_IMPORT[layer]


def test_there_is_no_import_circle():
    graph = {module: imports_of(module) for module in MODULES}
    assert "pckv_lib.mechanisms.oracle" in graph["pckv_lib.mechanisms.grr"]
    TopologicalSorter(graph).prepare()  # its CycleError lists the circle


def test_no_two_modules_share_a_name():
    names = Counter(module.rpartition(".")[2] for module in MODULES)
    assert [module for module in MODULES if names[module.rpartition(".")[2]] > 1] == []


def test_binder_installs_what_pip_would():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    listed = yaml.safe_load((ROOT / "binder" / "environment.yml").read_text())["dependencies"]
    conda = {item.replace("-base", "") for item in listed}
    assert conda - {"python=3.12", "pip"} == set(project["project"]["dependencies"])


def test_opening_the_course_installs_no_test_tool():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert "dev" not in project["dependency-groups"], "uv run installs this group unasked"
    assert not set(project["project"]["optional-dependencies"]["test"]) & set(
        project["project"]["dependencies"]
    )
