"""pyproject.toml, the pins and the workflows agree with the code and with each other."""

import ast
import json
import sys
import tomllib
from email import message_from_bytes
from importlib.metadata import packages_distributions, version
from zipfile import ZipFile

import pytest
import yaml
from courses import REPOSITORY
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from prerequisites import python

from lecture5.site.cli.new import STARTER
from lecture5.site.features.runner.registries import WHEELS
from lecture5.site.outputs.notebook.wheel import wheel_in

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))


def by_name(lines):
    return {canonicalize_name(each.name): each for each in map(Requirement, lines)}


def pins(file):
    lines = (REPOSITORY / file).read_text("ascii").splitlines()
    found = by_name(line for line in lines if not line.startswith("-"))
    return {name: next(iter(each.specifier)).version for name, each in found.items()}


NEEDED = by_name(PROJECT["project"]["dependencies"])
TOOLS = by_name([*PROJECT["dependency-groups"]["dev"], *PROJECT["build-system"]["requires"]])


def imported_in(folder):
    for path in (REPOSITORY / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize("folder", ["src", "tests", "scripts", "benchmarks"])
def test_every_package_that_is_imported_is_declared(folder):
    declared = NEEDED.keys() | ({pin.name for pin in WHEELS} if folder == "src" else TOOLS.keys())
    ours = {"lecture5", "benchmarks"}
    if folder != "src":
        ours |= {path.stem for top in ("tests", "scripts") for path in (REPOSITORY / top).iterdir()}
    providers = packages_distributions()
    undeclared = {
        module
        for module in set(imported_in(folder)) - sys.stdlib_module_names - ours
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }
    assert undeclared == set()


def test_each_dependency_has_a_lower_bound_and_a_pin_within_its_bounds():
    pinned = pins("requirements.txt")
    # On Windows, `pip install -r` refuses a list that would replace pip.
    assert NEEDED.keys() - pinned.keys() == {"pip"}
    for name, requirement in NEEDED.items():
        assert {each.operator for each in requirement.specifier} & {">=", "~="}, name
        assert name == "pip" or pinned[name] in requirement.specifier, name
    tools = pins("requirements-dev.txt")
    assert [name for name in tools if pinned.get(name, tools[name]) != tools[name]] == []


def test_bokeh_is_the_release_whose_script_is_bundled():
    bundled = json.loads((REPOSITORY / "package.json").read_bytes())["dependencies"]
    assert version("bokeh") == bundled["@bokeh/bokehjs"]


def test_the_workflows_use_the_python_and_node_that_are_required():
    minor = int(python().partition(".")[2])
    assert PROJECT["project"]["requires-python"] == f">=3.{minor},<3.{minor + 1}"
    node = json.loads((REPOSITORY / "package.json").read_bytes())["engines"]["node"]
    files = [*REPOSITORY.glob(".github/workflows/*"), *STARTER.glob("dot-github/workflows/*")]
    jobs = [job for file in files for job in yaml.safe_load(file.read_bytes())["jobs"].values()]
    settings = [step.get("with", {}) for job in jobs for step in job["steps"]]
    assert {it["python-version"] for it in settings if "python-version" in it} == {python()}
    assert {f">={it['node-version']}" for it in settings if "node-version" in it} == {node}


def test_the_notebooks_wheel_installs_on_older_and_newer_pythons(tmp_path):
    with ZipFile(wheel_in(tmp_path)) as wheel:
        fields = message_from_bytes(wheel.read("lecture5-0.dist-info/METADATA"))
    assert fields["Requires-Python"] == ">=3.12"
    # Ruff holds the wheel's code to that Python's syntax.
    assert PROJECT["tool"]["ruff"]["per-file-target-version"]["!src/lecture5/site/**"] == "py312"
