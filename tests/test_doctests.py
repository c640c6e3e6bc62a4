"""The examples in the library's docstrings run, and print what they show."""

import doctest
from importlib import import_module

import numpy as np
import pytest

import pckv_lib as pk
from tests.test_project import MODULES


@pytest.mark.parametrize("name", [m for m, path in MODULES.items() if b">>>" in path.read_bytes()])
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testmod(import_module(name), globs={"pk": pk, "np": np}, optionflags=flags)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", pk.__all__)
def test_every_public_name_has_an_example(name):
    assert ">>>" in getattr(pk, name).__doc__
