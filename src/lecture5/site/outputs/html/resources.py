"""The files and links in a page's HTML, whether Sphinx, an author or a cell wrote them."""

import base64
import mimetypes
import os
import posixpath
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode
from sphinx.util.images import get_image_size

from ...build.course import Course
from ...build.records import Link, PageRecord
from ...project import remote
from ...project.fingerprints import digest, fingerprint
from ...project.problems import Problem
from ...project.textfiles import read_text
from ...source.passages import Passage, line_in, passages_of

LOADING = {
    "src": "img, iframe, script, video, audio, source, track, embed",
    "poster": "video",
    "data": "object",
    "href": "link",
}
OUTSIDE = re.compile(r"(?:https?:)?//", re.IGNORECASE)
OUTSIDE_IN_CODE = re.compile(
    r"""(?:url\(|@import|srcset=|src=\\|"url":\[?)\s*["']?((?:https?:)?//[^\s"'\\)]+)"""
    r"""|["'](https?://[^\s"']+\.(?:m?js|css|min))["']"""
)
LOCAL_IN_STYLE = re.compile(r"""url\(["']?(?!\w+:|//|#)([^"')]{1,1000})["']?\)""")


DATA = re.compile(r"data:([\w/+.-]+)(?:;charset=[\w-]+)?;base64,")
SMALLEST_FILE = 4000
SUFFIXES = {"audio/wav": ".wav", "audio/mp3": ".mp3", "image/webp": ".webp"}


def outside_message(address: str, advice: str = "Put a copy in the course.") -> str:
    gap = "Readers who cannot reach it will see a gap."
    return f"{address} is loaded from another host. {gap} {advice}"


class Resources:
    """Copies what one page uses into the site, and notes what is missing or far away."""

    def __init__(self, course: Course, name: str, page: PageRecord) -> None:
        self.course, self.name, self.page = course, name, page
        self.written = self.page.written
        self.folder = posixpath.dirname(name)

    def gather(self, tree: LexborHTMLParser, html: str) -> None:
        for attribute, tags in LOADING.items():
            for node in tree.css(f":is({tags})[{attribute}]"):
                self.load(node, attribute)
        for node in tree.css("a[href]"):
            self.link(node)
        for node in tree.css("[style*='url(']"):
            node.attrs["style"] = LOCAL_IN_STYLE.sub(self.load_in_style, node.attrs["style"] or "")
        for node in tree.css("img, iframe"):
            node.attrs["loading"] = "lazy"
        for node in tree.css("audio:not([preload]), video:not([preload])"):
            node.attrs["preload"] = "metadata"
        if "//" in html:
            code = (node.html or "" for node in tree.css("style, script, [srcset], [style*='//']"))
            for match in OUTSIDE_IN_CODE.finditer("\n".join(code)):
                self.note_outside(match[1] or match[2])
        for node in tree.css("[id], a[name]"):
            self.written.ids.add(node.id or node.attrs.get("name") or "")

    @cached_property
    def passages(self) -> list[Passage]:
        """A page may be written again without having been read."""
        if draft := self.course.drafts.get(self.name):
            return draft.chapter.passages
        file = self.page.file
        return passages_of(read_text(self.course.root / file, file), file)[1] if file else []

    def problem(self, address: str, message: str, *, is_error: bool = True) -> Problem:
        names = (address, posixpath.basename(unquote(address)))
        line = next(filter(None, (line_in(self.passages, name) for name in names if name)), 0)
        return Problem(self.page.file, line, message, is_error)

    def complain(self, address: str, message: str, *, is_error: bool = True) -> None:
        self.written.problems.append(self.problem(address, message, is_error=is_error))

    def note_outside(self, address: str) -> None:
        self.complain(address, outside_message(address), is_error=False)

    def from_top(self, address: str) -> str:
        path = unquote(urlsplit(address).path).replace("\\", "/")
        return posixpath.normpath(posixpath.join(self.folder, path).lstrip("/"))

    def load(self, node: LexborNode, attribute: str) -> None:
        address = (node.attrs[attribute] or "").strip()
        if OUTSIDE.match(address) and (node.tag == "img" or attribute == "poster"):
            address = self.local_copy(address)
        if OUTSIDE.match(address):
            self.note_outside(address)
        elif address.startswith("data:"):
            node.attrs[attribute] = self.extract(address)
        elif address and not address.startswith(("about:", "blob:")):
            if (copy := self.require(address)) is None:
                return
            node.attrs[attribute], file = copy, self.from_top(address)
            is_unsized = not {"width", "height", "style"} & node.attributes.keys()
            if node.tag == "img" and is_unsized and (size := get_image_size(self.path(file))):
                node.attrs["width"], node.attrs["height"] = map(str, size)

    def local_copy(self, address: str) -> str:
        """The address of the copy that `lecture5 images` made, or nothing if it has made none."""
        folder = remote.folder_for(address)
        self.page.inputs[folder] = fingerprint(self.course.root / folder)
        if copy := remote.copy_of(address, self.course.root):
            return f"/{quote(copy)}"
        self.written.remote_images.add(address)
        self.complain(
            address, outside_message(address, "Run `lecture5 images` to copy it."), is_error=False
        )
        return ""

    def extract(self, address: str) -> str:
        """Give a large `data:` address a file, so that the page's text need not wait for it."""
        match = DATA.match(address)
        if not match or len(address) < SMALLEST_FILE:
            return address
        try:
            content = base64.b64decode(address[match.end() :])
        except ValueError:
            return address
        suffix = SUFFIXES.get(match[1]) or mimetypes.guess_extension(match[1]) or ""
        path = self.course.generated / f"{digest(address)}{suffix}"
        path.write_bytes(content)
        return self.publish(path)

    def load_in_style(self, match: re.Match[str]) -> str:
        return f"url('{self.require(match[1])}')"

    def require(self, address: str) -> str | None:
        file = self.from_top(address)
        if file.endswith(".*"):  # Sphinx's way to say "in any format that a page can show".
            choices = (file[:-1] + suffix for suffix in ("svg", "png", "gif", "jpg", "jpeg"))
            file = next((each for each in choices if Path(self.path(each)).is_file()), file)
        if file.startswith("_images/") and not Path(self.path(file)).exists():
            # Where Jupyter Book gathers the images of all pages, which raw HTML may count on.
            self.page.refers_to_others = True
            gathered = {
                f"_images/{it}": source for source, (_, it) in self.course.app.env.images.items()
            }
            file = gathered.get(file, file)
        copy = self.copy(file)
        # Sphinx has reported the images that it wrote itself.
        if copy is None and file not in self.course.app.env.dependencies[self.name]:
            advice = "Check the path, which starts at this file, and its capitals."
            self.written.awaited[file] = self.problem(address, f"{address} is not a file. {advice}")
        return copy

    def link(self, node: LexborNode) -> None:
        address = (node.attrs["href"] or "").strip()
        if re.match(r"(?!file:)[a-z][a-z0-9+.-]+:|//", address, re.IGNORECASE):
            return
        parts = urlsplit(address)
        file = self.from_top(address) if parts.path else f"{self.name}.html"
        file = "genindex.html" if file == "py-modindex.html" else file
        if file == "search.html" and "search" not in self.course.record.pages:
            node.attrs["href"] = "#l5-search-button"
            return
        name, suffix = posixpath.splitext(file)
        # Many hosts serve a page without its suffix, and a folder's index.
        for page in (file, posixpath.normpath(f"{file}/index")):
            name, suffix = (page, ".html") if page in self.course.record.pages else (name, suffix)
        if name in self.course.record.pages and suffix in (
            ".html",
            *self.course.app.config.source_suffix,
        ):
            # A page's source may hold solutions, so a link to it leads to the page.
            path = parts.path and self.address_of(f"{name}.html")
            written = unquote(parts.fragment)
            # Raw HTML may name a heading as Jupyter does.
            aliases = self.course.app.env.metadata[name].get("myst_slugs", {})
            fragment = aliases[written][1] if written in aliases else written
            node.attrs["href"] = parts._replace(path=path, fragment=fragment).geturl() or "#"
            if fragment:
                self.page.refers_to_others |= name != self.name
                self.written.links.append(Link(name, fragment, written))
        elif copy := self.copy(file):
            node.attrs["href"] = parts._replace(path=copy).geturl()
        else:
            advice = "Name a page in _toc.yml or a file; an outside address needs https://."
            message = f"The link to {address} is dead. {advice}"
            self.written.awaited[file] = self.problem(address, message)
            node.attrs["href"] = parts._replace(path=self.address_of(file)).geturl()

    def path(self, file: str) -> str:
        return os.path.normpath(self.course.root / file)

    def copy(self, file: str) -> str | None:
        """The address, from this page, of the site's copy of a file."""
        path = Path(self.path(file))
        self.page.inputs.setdefault(file, fingerprint(path))
        if not path.is_file():
            return None
        if file.startswith("_static/"):
            return self.address_of(file)
        return self.publish(path)

    def publish(self, path: Path) -> str:
        place = self.course.place_of(path)
        self.written.files[place] = path
        return self.address_of(place)

    def address_of(self, file: str) -> str:
        """From this page, that of a file in the site."""
        return quote(posixpath.relpath(file, self.folder or "."))
