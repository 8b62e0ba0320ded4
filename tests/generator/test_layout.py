"""The generator's imports run one way, and its use of Sphinx's insides stands in one module."""

import ast
import inspect
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from courses import REPOSITORY
from sphinx.builders import Builder

from lecture5.site import compat

SITE = REPOSITORY / "src/lecture5/site"
LAYERS = [
    "compat",
    "project",
    "runtime",
    "source",
    "execute",
    "build",
    "outputs",
    "features",
    "cli",
]
MODULES = {
    ".".join(path.relative_to(SITE.parents[1]).with_suffix("").parts): path
    for path in SITE.rglob("*.py")
}


def imports_of(module):
    package = module.rpartition(".")[0]
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                inner = f"{base}.{alias.name}"
                options = (inner, f"{inner}.__init__", base, f"{base}.__init__")
                yield next((name for name in options if name in MODULES), base)


def test_imports_follow_the_layers_and_form_no_cycle():
    graph = {module: set(imports_of(module)) & MODULES.keys() for module in MODULES}
    TopologicalSorter(graph).prepare()
    for module, imported in graph.items():
        if (layer := module.split(".")[2]) in LAYERS:
            allowed = LAYERS[: LAYERS.index(layer) + 1]
            assert [name for name in imported if name.split(".")[2] not in allowed] == [], module


def test_what_runs_in_a_kernel_or_a_browser_never_imports_sphinx():
    waiting = [module for module in MODULES if ".runtime." in module]
    seen = set(waiting)
    while waiting:
        found = set(imports_of(waiting.pop())) - seen
        seen |= found
        waiting += found & MODULES.keys()
    assert [name for name in seen if re.match("sphinx|docutils|myst", name)] == []


@pytest.mark.parametrize("module", [name for name in MODULES if ".runtime." not in name])
def test_only_compat_reaches_into_another_objects_private_parts(module):
    tree = ast.parse(MODULES[module].read_text(encoding="utf-8"))
    defined = {getattr(node, "name", "") for node in ast.walk(tree)} | {"_replace", "_exit"}
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    defined |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    private = {
        node.attr for node in attributes if re.match("_[a-z]|registry$|listeners$", node.attr)
    }
    assert bool(private - defined) == module.endswith(".compat")


def test_reading_in_two_halves_takes_every_step_that_sphinx_takes():
    """A Sphinx that reads a page otherwise fails here, by the name of the step."""
    theirs = set(re.findall(r"\.(\w+)", inspect.getsource(Builder.read_doc)))
    ours = set(re.findall(r"\w+", inspect.getsource(compat.Reading)))
    # docutils.conf is not read, and the text arrives decoded.
    left_out = {"conf", "confdir", "isfile", "join", "note_dependency", "register_error"}
    assert theirs - ours == left_out | {"publish", "set_source"}
