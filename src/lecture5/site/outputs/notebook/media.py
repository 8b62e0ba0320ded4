"""Images, links and raw HTML in a notebook, which is opened far from the course's files."""

import base64
import mimetypes
import posixpath
import re
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from docutils import nodes
from sphinx import addnodes

from ...project import remote
from ...project.fingerprints import fingerprint
from .markdown import Writer, block, inline

ABSOLUTE = re.compile(r"[a-zA-Z][\w+.-]+:|//")
IN_HTML = re.compile(r"""(<(\w+)\b[^<>]*?\b(?:src|href)=(["']))(.*?)(?=\3)""")


def address_of(target: str, writer: Writer) -> str:
    """One that works from anywhere, or nothing if the site's own is not known."""
    course, site = writer.course, writer.course.site_url
    if ABSOLUTE.match(target) or not site:
        return target if ABSOLUTE.match(target) else ""
    path, mark, fragment = target.partition("#")
    file = _from_top(path, writer) if path else f"{writer.page}.html"
    page, suffix = posixpath.splitext(file)
    if page in course.record.pages and suffix in (".html", *course.app.config.source_suffix):
        file = f"{page}.html"
    elif (course.root / file).is_file():
        file = course.place_of(course.root / file)
    return urljoin(site, quote(file)) + mark + fragment


def _from_top(address: str, writer: Writer) -> str:
    joined = posixpath.join(posixpath.dirname(writer.page), unquote(address))
    return posixpath.normpath(joined).lstrip("/")


def _embedded(address: str, writer: Writer) -> str:
    root = writer.course.root
    file = remote.copy_of(address, root) if ABSOLUTE.match(address) else _from_top(address, writer)
    if not (file and (path := root / file).is_file()):
        return address
    mime = mimetypes.guess_type(path)[0] or "image/png"
    data = base64.b64encode(path.read_bytes()).decode()
    if path.suffix == ".svg":  # JupyterLab shows no attachment of this kind.
        return f"data:{mime};base64,{data}"
    name = fingerprint(path) + path.suffix
    writer.attachments[name] = {mime: data}
    return f"attachment:{name}"


@inline.register
def _link(link: nodes.reference, writer: Writer) -> str:
    target = link.get("refuri") or f"#{link.get('refid', '')}"
    return (
        ""
        if "sd-hide-link-text" in link["classes"]
        else _linked(writer.words(link), target, writer)
    )


@inline.register
def _download(link: addnodes.download_reference, writer: Writer) -> str:
    return _linked(writer.words(link), link.get("refuri") or quote(link["reftarget"]), writer)


def _linked(words: str, target: str, writer: Writer) -> str:
    address = address_of(target, writer)
    address = f"<{address}>" if re.search(r"[\s()]", address) else address
    return f"[{words}]({address})" if address else words


@inline.register
def _image(image: nodes.image, writer: Writer) -> str:
    source = next(iter(image.get("candidates", {}).values()), image["uri"])
    source = source if ABSOLUTE.match(source) else f"/{quote(source)}"
    alt = re.sub(r"[\[\]\n]", " ", image.get("alt", ""))
    if (mimetypes.guess_type(source)[0] or "").startswith(("video", "audio")):
        return _linked(f"▶ {alt or Path(unquote(source)).name}", source, writer)
    if width := image.get("width", "").removesuffix("px"):
        return (
            f'<img src="{escape(_embedded(source, writer))}" alt="{escape(alt)}" width="{width}">'
        )
    return f"![{alt}]({_embedded(source, writer)})"


@inline.register
def _raw(node: nodes.raw, writer: Writer) -> str:
    def moved(match: re.Match[str]) -> str:
        address = unescape(match[4])
        new = (_embedded if match[2].lower() == "img" else address_of)(address, writer)
        return match[1] + escape(new or address)

    return IN_HTML.sub(moved, node.astext()) if "html" in node["format"] else ""


block.register(nodes.raw, lambda node, writer: iter([inline(node, writer).strip()]))
