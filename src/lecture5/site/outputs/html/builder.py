"""The HTML builder: writes the pages that changed, and leaves nothing stale beside them."""

import contextlib
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from jinja2 import FileSystemBytecodeCache
from selectolax.lexbor import LexborHTMLParser
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.fileutil import copy_asset
from sphinx.util.images import get_image_size
from sphinx.util.matching import DOTFILES

from ....text import Text
from ...build.course import Course
from ...build.records import PageRecord, Written
from ...compat import added_files, trees_from
from ...project.contents import INDEX
from ...project.fingerprints import HOST_FILES, digest
from ...project.problems import Problem
from ...project.settings import CONFIG
from ..labels import NUMBER_FORMATS
from ..notebook.wheel import PLACE as WHEEL_PLACE
from ..pdf.editions import IN_SITE, book_name, languages_of
from . import assets, elements, translator
from .cleaning import mark_own_colours
from .leaks import find_leaked_files
from .links import source_links
from .navigation import menu_of, plain_title
from .resources import OUTSIDE, Resources, outside_message

# Our style sheet has these covered, and only a page with tabs or cards needs sphinx-design's.
UNWANTED = ("mystnb.", "pygments.css", "documentation_options.js", "doctools.js", "sphinx_high")
VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
DESIGN_FILES = ("sphinx-design", "design-tabs")


class Builder(StandaloneHTMLBuilder):
    search = False
    default_translator_class = translator.Translator

    @property
    def course(self) -> Course:
        return Course.of(self.app)

    def init_templates(self) -> None:
        super().init_templates()
        templates: Any = self.templates
        templates.environment.bytecode_cache = FileSystemBytecodeCache(str(self.course.generated))

    def get_outdated_docs(self) -> Iterator[str]:
        """The course finds stale pages by content, and `write` adds those that they affect."""
        return iter(())

    def write(self, _: Iterable[str] | None, updated: Sequence[str], method: str = "") -> None:
        record = self.course.record
        self.menu = menu_of(self.env, self.config.root_doc)
        if INDEX in self.config.external_site_map.keys() - self.env.found_docs:
            self.menu.children.append(menu_of(self.env, INDEX))
        self.order = list(self.menu.pages())
        self.pdfs = languages_of(self.course) if self.course.settings.pdf else []
        navigation, targets = digest(self.menu, self.pdfs), self._targets()
        names = {
            name
            for name, page in record.pages.items()
            if name in updated
            or navigation != record.navigation
            or (page.refers_to_others and targets != record.targets)
        }
        record.navigation, record.targets = navigation, targets
        self.events.emit("write-started", self)
        self.prepare_writing(names)
        if not record.published:
            self.copy_static_files()
            self.copy_extra_files()
        # Each `{numref}` asks for the tree that it points into.
        with trees_from(self.env, lru_cache(maxsize=16)(self.env.get_doctree)):
            for name in sorted(names):
                self._write_page(name)

    def _write_page(self, name: str) -> None:
        self.course.record.pages[name].written = Written()
        with self.course.writing(name):
            doctree = self.env.get_and_resolve_doctree(name, self)
            self.write_doc_serialized(name, doctree)
            self.write_doc(name, doctree)

    def _targets(self) -> str:
        """A digest of all that one page can show of another."""
        env = self.env
        slugs = {
            name: [target[1:] for target in metadata.get("myst_slugs", {}).values()]
            for name, metadata in env.metadata.items()
        }
        objects = [sorted(domain.get_objects()) for _, domain in sorted(env.domains.items())]
        withheld = [sorted(page.withheld_labels) for page in self.course.record.pages.values()]
        equations = sorted(env.domaindata["math"]["objects"].items())
        citations = env.domaindata.get("cite", {}).get("citations", [])
        cited = [(it.citation_id, it.key, it.formatted_entry.label) for it in citations]
        numbers = (equations, env.toc_fignumbers)
        return digest(sorted(slugs.items()), objects, withheld, cited, numbers)

    def create_pygments_style_file(self) -> None:
        """The theme colours code itself, for light and dark."""

    def copy_extra_files(self) -> None:
        """Sphinx leaves out hidden files, as it is told to when it looks for pages."""
        super().copy_extra_files()
        for folder, name in product(self.config.html_extra_path, HOST_FILES):
            if (path := self.course.root / folder / name).exists():
                copy_asset(path, Path(self.outdir, name if path.is_dir() else ""), DOTFILES)

    def post_process_images(self, doctree: nodes.Node) -> None:
        """Name files from the course's top, for `Resources` to copy like any in raw HTML."""
        for image in doctree.findall(nodes.image):
            if "?" not in image["candidates"]:
                candidates = image["candidates"]
                shown = (candidates[it] for it in self.supported_image_types if it in candidates)
                file = next(shown, None) or next(iter(candidates.values()), image["uri"])
                image["uri"] = "/" + quote(file)
                if "scale" in image and (size := get_image_size(str(self.course.root / file))):
                    # Sphinx would look for the file again, under its new address.
                    if "height" not in image:
                        image.setdefault("width", str(size[0]))
                    _apply_scale(image)
        for link in doctree.findall(addnodes.download_reference):
            if link.attributes.pop("filename", None):
                file, _ = self.env.relfn2path(link["reftarget"], link["refdoc"])
                link["refuri"] = "/" + quote(file)

    def get_doc_context(self, docname: str, body: str, metatags: str) -> dict[str, Any]:
        """Of Sphinx's usual context, what extensions read and what is quick to give."""
        title = escape(str(plain_title(self.env.titles[docname])))
        meta, suffix = self.env.metadata[docname], Path(self.env.doc2path(docname)).suffix
        more = {"meta": meta, "page_source_suffix": suffix, "sourcename": "", "toc": ""}
        return {"body": body, "metatags": metatags, "title": title} | more

    def update_page_context(
        self, name: str, template: str, context: dict[str, Any], _: Any
    ) -> None:
        """For a chapter, and for a page that an extension adds."""
        page = self.course.record.pages.get(name) or PageRecord("")
        context.setdefault("metatags", VIEWPORT)
        context |= self._context(
            name, page, context.get("body", ""), "" if page.file else context.get("title", "")
        )

    def _context(self, docname: str, page: PageRecord, body: str, title: str) -> dict[str, Any]:
        course = self.course
        tree = LexborHTMLParser(f"<body>{translator.name_numbers(body)}")
        mark_own_colours(tree)
        resources = Resources(course, docname, page)
        resources.gather(tree, body)
        page.written.files |= assets.page_assets(tree)
        self.events.emit("lecture5-page-html", resources, tree)
        position = next((i for i, each in enumerate(self.order) if each.target == docname), None)
        entry = menu_of(self.env, docname, title) if position is None else self.order[position]
        following = self.order[position + 1 :] if position is not None else []
        has_design = bool(tree.css_first("[class*='sd-']:not(h1, h2, section)"))
        assert tree.body
        context = {
            "body": tree.body.inner_html,
            "page": page,
            "entry": entry,
            "previous": self.order[position - 1] if position else None,
            "next": following[0] if following else None,
            "menu": self.menu,
            "sections": [
                (heading.parent.id, _without_links(heading.inner_html or ""))
                for heading in tree.css("section[id] > h2")
                if heading.parent
            ],
            "notebooks": {
                key: resources.publish(path) for key, path in page.written.notebooks.items()
            },
            "wheel": WHEEL_PLACE if WHEEL_PLACE in page.written.files else "",
            "pdfs": {it: f"{IN_SITE}/{book_name(it)}" for it in self.pdfs},
            "styles": [n for n in page.written.files if n.endswith(".css") and assets.FOLDER in n],
            "has_formulas": bool(tree.css_first(".katex")),
            "unwanted": UNWANTED + (() if has_design else DESIGN_FILES),
            "course": course,
            "source_links": source_links(course.settings, course.repository, page),
            "assets": assets.FOLDER,
            "version": assets.assets_version(),
            "Text": Text,
            "early_script": assets.early_script(),
        }
        return context

    def finish(self) -> None:
        with self.course.log.about(CONFIG, self.course.log.problems):
            self.gen_pages_from_extensions()

    def tidy(self) -> None:
        """Make the output folder hold the files that today's pages use, and no others."""
        record, out = self.course.record, Path(self.outdir)
        files = assets.shared_assets()
        for page in record.pages.values():
            files |= page.written.files
        wanted = files.keys() | {f"{name}.html" for name in record.pages}
        for name in record.published - wanted:
            (out / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                (out / name).parent.rmdir()
        for name in files.keys() - record.published:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files[name], out / name)
        record.published = wanted
        for unused in out.glob("_static/mystnb.*.css"):
            unused.unlink()
        names = [entry.target for entry in getattr(self, "order", [])]
        names += sorted(record.pages.keys() - names) if names else []
        pages = [record.pages[name] for name in names if name in record.pages]
        if pages and "index" not in record.pages:
            context = {"first": quote(f"{self.config.root_doc}.html"), "course": self.course}
            (out / "index.html").write_bytes(self.templates.render("front.html", context).encode())
        if pages:
            self.events.emit("lecture5-site-written", pages)
            (out / ".nojekyll").touch()

    def outside_files(self) -> list[Problem]:
        """What _config.yml, or an extension that it names, loads on every page."""
        config = self.config
        addresses = [file[0] for file in (*config.html_js_files, *config.html_css_files)]
        addresses += [*added_files(self.app), config.html_logo, config.html_favicon]
        return [
            Problem(CONFIG, 0, outside_message(address), is_error=False)
            for address in addresses
            if address and OUTSIDE.match(address)
        ]

    def dead_links(self) -> Iterator[Problem]:
        pages = self.course.record.pages
        for name, page in pages.items():
            awaited = page.written.awaited
            yield from (awaited[file] for file in awaited if not Path(self.outdir, file).exists())
            # Sphinx has already reported the dead links that it wrote.
            if any("link is dead" in problem.message for problem in page.written.problems):
                continue
            for link in page.written.links:
                if link.page not in pages or link.fragment not in pages[link.page].written.ids:
                    message = f"#{link.fragment} is not on that page. Correct the link."
                    yield Resources(self.course, name, page).problem(f"#{link.as_typed}", message)


def _apply_scale(image: nodes.image) -> None:
    share = image.attributes.pop("scale") / 100
    for side in {"width", "height"} & image.attributes.keys():
        image[side] = re.sub(r"[\d.]+", lambda it: f"{float(it[0]) * share:g}", image[side])


def _without_links(html: str) -> str:
    tree = LexborHTMLParser(f"<body>{html}")
    tree.unwrap_tags(["a"], delete_empty=True)
    assert tree.body
    return tree.body.inner_html or ""


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and isinstance(app.builder, Builder):
        app.builder.tidy()
        Course.of(app).finish(
            [*app.builder.dead_links(), *app.builder.outside_files(), *find_leaked_files(app)]
        )


def setup(app: Sphinx) -> None:
    app.add_builder(Builder, override=True)
    app.add_html_theme("lecture5", str(Path(__file__).parent / "theme"))
    app.add_event("lecture5-page-html")
    app.add_event("lecture5-site-written")
    elements.setup(app)
    app.connect("doctree-read", translator.start_highlighting, priority=900)
    app.connect("config-inited", lambda _, c: c.numfig_format.update(NUMBER_FORMATS), 900)
    app.connect("build-finished", _finish, priority=900)
