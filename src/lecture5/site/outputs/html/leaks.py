"""Files that are published as they are, and would give away a withheld solution."""

from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.osutil import relpath

from ...build.course import Course
from ...build.records import PageRecord
from ...project.fingerprints import files_under
from ...project.problems import Problem
from ...project.settings import CONFIG
from ...source.solution_files import holds_solution, leak_message


def find_leaked_files(app: Sphinx) -> Iterator[Problem]:
    course = Course.of(app)
    pages = course.record.pages.values()
    writers = {course.root / file: page.file for page in pages for file in page.tainted_files}
    withholding = {page.file for page in pages if page.withholds}
    if not (withholding or writers):
        return
    for page in pages:
        for file in page.inputs.keys() - page.made:
            writer = writers.get(course.root / file, page.file)
            if writer != page.file and _uses_file(course, page, file):
                yield Problem(page.file, 0, _describe_tainted_file(file, writer))
    published = _find_published_files(app, withholding) if app.config.lecture5_publishes else {}
    for path, owner in published.items():
        file = Path(relpath(path, course.root)).as_posix()
        # A chapter whose solutions are out may attach them, but not another chapter's source.
        is_checked = (
            owner in withholding or file in withholding or (owner == CONFIG and withholding)
        )
        if path in writers:
            yield Problem(owner, 0, _describe_tainted_file(file, writers[path]))
        elif is_checked and path.is_file() and holds_solution(path):
            yield Problem(owner, 0, leak_message(file))


def _uses_file(course: Course, page: PageRecord, file: str) -> bool:
    """The inputs of a chapter that starts a process are all files, so one must also be named."""
    source = (course.root / page.file).read_bytes()
    return file in (*page.data_files, *page.included) or Path(file).name.encode() in source


def _find_published_files(app: Sphinx, withholding: set[str]) -> dict[Path, str]:
    """Return each of the author's files that is in the site, with the source that puts it there."""
    course = Course.of(app)
    static_paths = (*app.config.html_static_path, *app.config.html_extra_path)
    owners = {
        file: CONFIG
        for path in (course.root / name for name in static_paths)
        for file in (files_under(path) if path.is_dir() else [path])
    }
    for name, page in course.record.pages.items():
        linked = [path for url, path in page.written.files.items() if url.startswith("_files/")]
        included = withholding & {Path(file).as_posix() for file in app.env.dependencies[name]}
        copied = (
            course.root / it for it in (*page.shared_files, *(() if page.withholds else included))
        )
        owners |= {
            path: page.file
            for path in (*linked, *copied)
            if not path.is_relative_to(course.generated)
        }
    return owners


def _describe_tainted_file(file: str, writer: str) -> str:
    advice = (
        "Use it only inside that solution, or write it in a cell that does not need the solution."
    )
    return f"{file} is computed from a withheld solution in {writer}, and would reveal it. {advice}"
