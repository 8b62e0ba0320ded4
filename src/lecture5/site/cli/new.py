"""`lecture5 new`: a starter course, which installs lecture5 from where this copy came."""

import json
from importlib.metadata import distribution
from pathlib import Path
from string import punctuation
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

import click

from ..project.fingerprints import PACKAGE, files_under
from ..project.repository import git, remote_url

STARTER = Path(__file__).parent / "starter"
ONLY_HERE = (
    "requirements.txt names a copy of lecture5 on this machine. To publish from GitHub, put a "
    "lecture5 wheel in the course, or a public git address, and name that there."
)
# In ASCII, as pip before 25 reads these files in the locale's encoding.
PINS_HEADING = (
    "# The versions that lecture5 was tested with. If a package of yours needs another version\n"
    "# of one, delete that line.\n"
)


def create_course(folder: Path) -> None:
    files = {
        # Packaging tools treat dot files as their own, so the starter spells them out.
        path.relative_to(STARTER).as_posix().replace("dot-", "."): path.read_bytes()
        for path in files_under(STARTER)
    }
    requirement, wheel = _origin()
    if wheel:
        files[requirement.removeprefix("./")] = wheel.read_bytes()
    files["requirements.txt"] = f"-c constraints.txt\n{requirement}\n".encode()
    files["constraints.txt"] = _tested_pins().encode()
    in_the_way = _taken(folder, list(files))
    if in_the_way:
        names = ", ".join(sorted(in_the_way))
        raise click.ClickException(f"{folder} already has {names}. Nothing was written.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    if "file:" in requirement:
        click.echo(ONLY_HERE)


def _taken(folder: Path, names: list[str]) -> set[str]:
    taken = {name for name in names if (folder / name).exists() or (folder / name).is_symlink()}
    parents = {parent for name in names for parent in Path(name).parents}
    return taken | {parent.as_posix() for parent in parents if (folder / parent).is_file()}


def _tested_pins() -> str:
    """As constraints, so that pip checks Python's version before it fetches any of them."""
    places = (PACKAGE / "requirements.txt", PACKAGE.parents[1] / "requirements.txt")
    in_wheel_or_clone = next(path for path in places if path.is_file())
    lines = in_wheel_or_clone.read_text(encoding="utf-8").splitlines(keepends=True)
    return PINS_HEADING + "".join(line for line in lines if "==" in line)


def _origin() -> tuple[str, Path | None]:
    """A requirement for lecture5, and the wheel that the course must carry to meet it."""
    installed = distribution("lecture5")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if not origin:
        # By name alone, pip could find a stranger's package.
        message = "This lecture5 does not record where it came from, so a course could not get it."
        raise click.ClickException(f"{message} Install it from a wheel's path or a git address.")
    # pip records a git address with its spaces and Chinese unescaped, and could not read that back.
    url = quote(origin["url"], safe=punctuation)
    if "vcs_info" in origin:
        return f"lecture5 @ git+{url}@{origin['vcs_info']['commit_id']}", None
    if url.startswith("file:"):
        # On Windows, a network drive's address has a host.
        _, host, place, *_ = urlsplit(url)
        path = Path(url2pathname(f"//{host}{place}" if host else place))
        if path.suffix == ".whl" and path.is_file():
            return f"./wheels/{path.name}", path
        if path.is_dir() and (remote := remote_url(path)):
            # The newest commit that the remote is known to have.
            commit = git(path, "merge-base", "HEAD", "@{upstream}")
            return f"lecture5 @ git+{remote}{commit and '@'}{commit}", None
    return f"lecture5 @ {url}", None
