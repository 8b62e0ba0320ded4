"""Inputs for which Python raises no audit event, and `build --all`."""

import os
import sqlite3
from contextlib import closing

from courses import cell, ran

READERS = {
    "magic": "%env COURSE_VALUE",
    "expansion": "import os\nprint(os.path.expandvars('$COURSE_VALUE'))",
    "wal": """
        import sqlite3
        print(*sqlite3.connect("live.db").execute("select max(n) from t").fetchone())""",
    "attached": """
        import sqlite3
        database = sqlite3.connect(":memory:")
        database.execute("attach 'live.db' as other")
        print(*database.execute("select max(n) from other.t").fetchone())""",
    "mtime": "import os\nprint(int(os.path.getmtime('touched')))",
    "path_stat": "from pathlib import Path\nprint(int(Path('touched').stat().st_mtime))",
    "fstat": "import os\nwith open('touched') as f:\n    print(int(os.fstat(f.fileno()).st_mtime))",
    "scandir": "import os\nprint(sum(entry.stat().st_size for entry in os.scandir('sizes')))",
    "hidden": "import os\nprint(len(os.listdir('hidden')))",
    "outside": "from pathlib import Path\nprint(1 + Path('../flag').exists())",
    "shadowed": "import importlib\nprint(getattr(importlib.import_module('sea' + 'born'), 'N', 1))",
}
UNAFFECTED = """
import os, shutil, tempfile
with tempfile.TemporaryDirectory() as directory:
    copy = shutil.copy("touched", directory)
    print(os.path.exists(copy), os.path.isdir(directory), os.path.getsize(copy))
"""


def test_a_chapter_runs_again_exactly_when_an_unaudited_input_changes(course):
    files = {f"{name}.md": "# A\n" + cell(source) for name, source in READERS.items()}
    course.create(files | {"unaffected.md": "# A\n" + cell(UNAFFECTED), "touched": ""})
    with closing(sqlite3.connect(course.root / "live.db", isolation_level=None)) as database:
        database.executescript("pragma journal_mode = wal; create table t (n)")
        for value in (1, 2):
            database.execute("insert into t values (?)", [value])
            os.utime(course.root / "touched", (value, value))
            course.write({"sizes/a": "x" * value, f"hidden/.{value}": ""})
            if value == 2:
                course.write({"../flag": "", "seaborn.py": "N = 2"})
            printed = course.build(COURSE_VALUE=str(value))
            outputs = {name: course.output(name).strip("'") for name in READERS}
            assert outputs == dict.fromkeys(READERS, str(value))
            assert ran(course.build(COURSE_VALUE=str(value))) == []
    assert "unaffected.md" not in printed


def test_build_all_runs_every_chapter_and_rebuilds_every_page(course):
    course.create({"a.md": "# A\n" + cell("import os\nos.urandom(8).hex()"), "b.md": "# B"}).build()
    first_output = course.output("a")
    printed = course.build("--all")
    assert ran(printed) == ["a.md"] and "b.md: nothing to run" in printed
    assert course.output("a") != first_output
    assert ".md" not in course.build()


def test_file_accesses_are_reported_by_cell_also_from_the_cache(course):
    extension = """from lecture5.site.build.drafts import RAN
def setup(app):
    app.connect(RAN, lambda _, it: print(it.results.files_written, it.results.files_read))
"""
    cells = ["open('old.txt').read()", "open('new.txt', 'w').write('1')", "open('new.txt').read()"]
    page = "# A\n" + "".join(map(cell, cells)) + "\n{eval}`open('new.txt').read()`"
    course.create({"a.md": page, "old.txt": "", "tools/report.py": extension})
    course.configure(sphinx={"local_extensions": {"report": "tools"}})
    for prose in ("", "\n\nMore."):
        printed = course.write({"a.md": page + prose}).build()
        assert "{1: ['new.txt']} {2: ['new.txt'], -4: ['new.txt']}" in printed
    assert ran(printed) == []
