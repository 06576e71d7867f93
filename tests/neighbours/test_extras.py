import sys
import tomllib
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from stegun.core.extras import LEAST, require


def test_the_extras_state_the_versions_that_are_checked():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    extras = project["project"]["optional-dependencies"]
    assert {name: extras[name] for name in LEAST} == {name: [f"{name}>={it}"] for name, it in LEAST.items()}


@pytest.mark.parametrize("module", ["stegun.jax", "stegun.torch", "stegun.fronts.torch"])
@pytest.mark.parametrize("found", [None, SimpleNamespace(__version__="0.4.30+cpu")], ids=["missing", "old"])
def test_a_missing_or_old_library_names_its_extra(monkeypatch, module, found):
    library = module.rpartition(".")[2]
    monkeypatch.setitem(sys.modules, library, found)
    monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(ImportError, match=rf"{LEAST[library]} or later: pip install 'stegun\[{library}\]'"):
        import_module(module)


@pytest.mark.parametrize("version", ["2.8.0+cu128", "2.10.0", "2.9.0a0+git1234"])
def test_versions_compare_as_numbers(monkeypatch, version):
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(__version__=version))
    assert require("torch").__version__ == version
