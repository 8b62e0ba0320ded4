"""What a build ships for running code, and how it gets the runtime."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import matplotlib
import pytest
from courses import cell, files_of
from hosting import hosted
from runner.runner_pages import BLANKS, CHAPTER, SECRET

from lecture5.site.features.runner import compression
from lecture5.site.features.runner.compression import decompressed
from lecture5.site.features.runner.packs import _cached
from lecture5.site.features.runner.registries import (
    FetchError,
    Pin,
    fetch_tarball,
    fetch_wheel,
    npm_registry,
)


def runtime_in(site):
    return [name for name in files_of(site) if "runner" in name or "_static/python" in name]


def test_the_runtime_is_there_only_while_a_cell_can_run(course):
    course.create({"a.md": "# A\n" + cell("1 + 1")}, run_in_page=True).build()
    assert runtime_in(course.site)
    reads_a_file = cell("open('marks.csv').read()[:0]")
    course.write({"a.md": "# A\n" + reads_a_file, "marks.csv": "private marks"}).build()
    assert "other files" in course.article("a").css_first(".l5-no-run").text()
    assert runtime_in(course.site) == []
    assert not any(b"private marks" in content for content in files_of(course.site).values())


def test_turning_it_off_leaves_no_trace(course):
    course.create({"a.md": "# A\n" + cell("1 + 1") + cell("import scipy")}).build()
    assert runtime_in(course.site) == []
    assert not course.article("a").css(".l5-run, .l5-no-run, .l5-program")


def test_an_edition_without_solutions_ships_none_and_rebuilds_the_same(course):
    course.create({"a.md": CHAPTER, "b.md": "# B"}, run_in_page=True, solutions=False).build()
    cold = files_of(course.site)
    for name, content in cold.items():
        unpacked = decompressed(content) if name.endswith(".bin") else content
        assert SECRET.encode() not in unpacked, name
    numbers = {int(bar.attrs["data-cell"]) for bar in course.article("a").css(".l5-run")}
    assert BLANKS in numbers
    assert "not yet released" in course.article("a").css(".cell")[-1].text()
    # A new title has the first page written again without being read.
    course.write({"b.md": "# Another"}).build()
    course.write({"b.md": "# B"}).build()
    assert files_of(course.site) == cold


def test_a_runtime_that_cannot_be_fetched_fails_the_build_once(course, tmp_path):
    course.create({name: "# A\n" + cell("1") for name in ("a.md", "b.md")}, run_in_page=True)
    cache = str(tmp_path / "cache")
    with hosted(tmp_path / "empty") as mirror:
        result = course.attempt(
            npm_config_registry=mirror.replace("//", "//me:hunter2@"),
            XDG_CACHE_HOME=cache,
            WIN_PD_OVERRIDE_LOCAL_APPDATA=cache,
            MPLCONFIGDIR=matplotlib.get_cachedir(),
        )
    assert result.returncode == 1
    assert result.stdout.count("`run_in_page: false`") == 1
    assert f"{mirror}pyodide/-/pyodide-" in result.stdout
    assert "hunter2" not in result.stdout
    assert "Traceback" not in result.stdout


def test_npms_settings_are_read_in_npms_order(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().startswith("npm_config_")]:
        monkeypatch.delenv(name)
    user = tmp_path / "user"
    user.write_bytes(b'\xef\xbb\xbf; registry=http://old\r\nregistry = "http://user/" \r\n')
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(user))
    assert npm_registry(tmp_path) == "http://user"
    (tmp_path / ".npmrc").write_text("@scope:registry=http://scoped\nregistry=http://${WHO}/npm")
    monkeypatch.setenv("WHO", "project")
    assert npm_registry(tmp_path) == "http://project/npm"
    monkeypatch.setenv("npm_config_registry", "http://variable")
    assert npm_registry(tmp_path) == "http://variable"


def test_npmrc_is_decoded_without_replacing_bytes(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().startswith("npm_config_")]:
        monkeypatch.delenv(name)
    for encoding in ("utf-16", "gbk"):
        (tmp_path / ".npmrc").write_text("; 镜像\nregistry=http://127.0.0.1/npm", encoding=encoding)
        assert npm_registry(tmp_path) == "http://127.0.0.1/npm"
    with hosted(tmp_path) as mirror:
        (tmp_path / ".npmrc").write_bytes(f"registry={mirror}".encode() + b"\xff")
        with pytest.raises(FetchError, match="not UTF-8"):
            fetch_tarball(Pin("tiny", "1.0", ""), tmp_path)


def test_mirrors_are_used_and_not_trusted(tmp_path, monkeypatch):
    wheel = tmp_path / "tiny" / "tiny-1.0-py3-none-any.whl"
    (wheel.parent / "-").mkdir(parents=True)
    with ZipFile(wheel, "w") as archive:
        archive.writestr("tiny-1.0.dist-info/METADATA", "Name: tiny\nVersion: 1.0\n")
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    content = wheel.read_bytes()
    (wheel.parent / "-" / "tiny-1.0.tgz").write_bytes(content)
    pin = Pin("tiny", "1.0", hashlib.sha256(content).hexdigest())
    for name in [name for name in os.environ if name.upper().startswith(("PIP_", "NPM_CONFIG_"))]:
        monkeypatch.delenv(name)
    with hosted(tmp_path) as mirror:
        monkeypatch.setenv("npm_config_registry", mirror)
        monkeypatch.setenv("PIP_INDEX_URL", mirror)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        for fetch in (fetch_wheel, lambda pin: fetch_tarball(pin, tmp_path)):
            assert fetch(pin) == content
            with pytest.raises(FetchError, match="another SHA-256"):
                fetch(pin._replace(sha256="0" * 64))


def test_the_cache_is_filled_once_and_mends_itself(tmp_path):
    made = []

    def make():
        made.append(1)
        return {"one": b"content"}

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: _cached(tmp_path, make), range(4)))
    assert len(made) == 1
    results[0]["one"].write_bytes(b"cut")
    assert decompressed(_cached(tmp_path, make)["one"].read_bytes()) == b"content"


@pytest.mark.parametrize(("has_xz", "start"), [(True, b"\xfd7zXZ"), (False, b"\x1f\x8b")])
def test_a_python_without_lzma_makes_packs_too(monkeypatch, has_xz, start):
    monkeypatch.setattr(compression, "HAS_XZ", has_xz)
    content = b"content" * 100_000
    pack = compression.compressed("numpy", content)
    assert pack.startswith(start)
    assert decompressed(pack) == content


def test_a_cell_with_option_lines_keeps_the_key_of_its_saved_edits(course):
    course.create({"a.md": "# A\n" + cell("#| label: sum\n\n1 + 1")}, run_in_page=True).build()
    # The key under which format 1 stored this cell, when its options were shown as comments.
    assert course.article("a").css_first(".l5-run").attrs["data-key"] == "f6827b29.1"
