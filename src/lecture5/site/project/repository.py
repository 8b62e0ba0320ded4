"""Where a course lives, found out so that a fork's links are its own with no edit."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .problems import CourseError
from .settings import Settings

# Keeps the host and the path of a remote, and leaves out any user name or token.
REMOTE = re.compile(r"(?:(?:https?|ssh)://(?:[^/]*@)?|\w+@)([\w-]+\.[\w.-]+)(?::\d+(?=/))?[:/](.+)")


@dataclass(frozen=True)
class Repository:
    url: str
    branch: str
    folder: str

    def path_of(self, file: str) -> str:
        return "/".join(filter(None, [self.folder, file]))

    def edit_url(self, file: str) -> str:
        return f"{self.url}/edit/{quote(f'{self.branch}/{self.path_of(file)}')}"


def git(root: Path, *arguments: str) -> str:
    """What git prints, or nothing outside a repository and where git is not installed."""
    try:
        result = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return ""
    try:
        return result.stdout.decode("utf-8").rstrip("\n")
    except UnicodeDecodeError:
        message = f"The output of `git {' '.join(arguments)}` is not UTF-8."
        raise CourseError(".git", 0, f"{message} Rename the file or branch in UTF-8.") from None


def remote_url(folder: Path) -> str:
    remote = REMOTE.fullmatch(git(folder, "remote", "get-url", "origin"))
    return f"https://{remote[1]}/{remote[2]}" if remote else ""


def find_repository(root: Path, settings: Settings) -> Repository | None:
    configured = settings.section("repository")
    url = configured.get("url")
    if not url and (name := os.environ.get("GITHUB_REPOSITORY")):
        url = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{name}"
    url = url or remote_url(root)
    if not url:
        return None
    branch = (
        configured.get("branch")
        or os.environ.get("GITHUB_BASE_REF")
        or os.environ.get("GITHUB_REF_NAME")
        or git(root, "branch", "--show-current")
        or "main"
    )
    folder = configured.get("path_to_book") or git(root, "rev-parse", "--show-prefix")
    return Repository(url.rstrip("/").removesuffix(".git"), str(branch), folder.strip("/"))


def site_url(settings: Settings) -> str:
    """The published site's address with a closing slash, or nothing if it is not known."""
    url = settings.section("html").get("baseurl") or os.environ.get("LECTURE5_SITE_URL")
    return f"{url.rstrip('/')}/" if url else ""
