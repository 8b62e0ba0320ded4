"""lecture5 installed away from its checkout."""

import os
import re
import shutil
import site
import sys
import sysconfig
import venv
from pathlib import Path

import make
import py_mini_racer
import pytest
from courses import REPOSITORY, run


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("clone") / "贝叶斯 课"
    for name in succeed(
        "git", "ls-files", "-co", "--exclude-standard", cwd=REPOSITORY
    ).splitlines():
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]):
        succeed("git", *command, cwd=folder)
    return folder


def environment_with_our_dependencies(folder):
    """The Python of an environment that sees the libraries installed here, but not lecture5."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    Path(paths["purelib"], "libraries.pth").write_text(
        f"import sys; sys.path += {site.getsitepackages()!a}"
    )
    return Path(paths["scripts"], Path(sys.executable).name)


@pytest.fixture
def as_on_windows(tmp_path):
    """Variables under which file names may be Chinese, but text is not UTF-8 unless told so."""
    (tmp_path / "startup").mkdir()
    (tmp_path / "startup/sitecustomize.py").write_text(
        "import locale; locale.setlocale(locale.LC_CTYPE, 'C')"
    )
    variables = {"PYTHONPATH": str(tmp_path / "startup"), "PYTHONUTF8": "0"}
    variables["LC_ALL"] = "C.UTF-8"
    default = succeed(sys.executable, "-c", "print(open(0).encoding)", **variables)
    assert "utf" not in default.lower()
    return variables


@pytest.mark.parametrize("origin", ["wheel", "git", "clone"])
def test_new_and_build_work(clone, tmp_path, as_on_windows, origin):
    python = environment_with_our_dependencies(tmp_path / "环境")
    source = ["-e", clone] if origin == "clone" else [f"git+{clone.as_uri()}"]
    variables = as_on_windows
    if origin == "wheel":
        succeed(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone)
        source = list(tmp_path.glob("*.whl"))
        # A wheel needs no Node.
        variables["PATH"] = str(python.parent)
    succeed(python, "-m", "pip", "install", "--no-deps", "--ignore-installed", *source, **variables)
    where = succeed(python, "-c", "import lecture5; print(lecture5.__file__)", **variables)
    assert Path(where.strip()).is_relative_to(clone if origin == "clone" else tmp_path)

    lecture5, course = python.with_name("lecture5"), tmp_path / "我的 course"
    assert "0." in succeed(lecture5, "--version", **variables)
    succeed(lecture5, "new", course, **variables)
    succeed(lecture5, "build", "--strict", cwd=course, **variables)
    assert "Beta(9, 5)" in (course / "_build/html/book/first-chapter.html").read_text("utf-8")

    constraints, requirement = (course / "requirements.txt").read_text("ascii").splitlines()
    assert pins(course / constraints.removeprefix("-c ")) == pins(REPOSITORY / "requirements.txt")
    if origin == "wheel":
        assert (course / requirement).read_bytes() == source[0].read_bytes()
        succeed(python, "-m", "pip", "install", "--dry-run", "-r", "requirements.txt", cwd=course)
    else:
        expected = f"{source[0]}@" if origin == "git" else clone.as_uri()
        assert requirement.startswith(f"lecture5 @ {expected}")


def test_diagrams_are_checked_when_the_libraries_are_in_a_chinese_folder(course, tmp_path):
    shutil.copytree(Path(py_mini_racer.__file__).parent, tmp_path / "张三/py_mini_racer")
    course.create({"index.md": "# A\n\n```{mermaid}\ngraph LR\n甲 --> 乙\n```"})
    folders = [str(tmp_path / "张三"), str(REPOSITORY / "src")]
    course.build("--strict", PYTHONPATH=os.pathsep.join(folders))


def test_an_environment_that_an_earlier_python_made_is_not_kept(tmp_path, monkeypatch):
    python = environment_with_our_dependencies(tmp_path)
    monkeypatch.setattr(make, "VENV", tmp_path)
    monkeypatch.setattr(make, "PYTHON", str(python))
    assert make.has_environment()
    (tmp_path / "pyvenv.cfg").write_text("version = 3.11.7\n")
    assert not make.has_environment()


def pins(file):
    return re.findall(r"(?m)^\w.*==.*", file.read_text("ascii"))


@pytest.mark.parametrize(
    "arguments", [("scripts/make.py", "site"), ("-m", "pip", "install", "-r", "requirements.txt")]
)
def test_a_python_that_is_too_new_is_told_so(clone, tmp_path, arguments):
    older = shutil.copytree(
        clone, tmp_path / "older", ignore=shutil.ignore_patterns("node_modules", ".git")
    )
    project = older / "pyproject.toml"
    allowed = re.sub(rb"(requires-python = ).*", rb'\1">=3.10,<3.11"', project.read_bytes())
    project.write_bytes(allowed)
    (older / ".python-version").write_text("3.10")
    result = run(environment_with_our_dependencies(tmp_path / "python"), *arguments, cwd=older)
    assert result.returncode == 1
    assert "lecture5 needs Python 3.10, and this is Python 3.1" in result.stdout
    assert "Traceback" not in result.stdout
    assert not (older / ".venv").exists()
