"""Every use of what Sphinx keeps private, so that an upgrade has one module to check."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from importlib import import_module
from time import time_ns
from typing import Any

from docutils import nodes
from docutils.io import StringInput
from docutils.utils import DependencyList
from sphinx import events
from sphinx.application import Sphinx
from sphinx.extension import Extension
from sphinx.util import get_filetype, rst
from sphinx.util import logging as sphinx_logging
from sphinx.util.docutils import sphinx_domains

# By the module that imports them: those that are slow to load, and that a build seldom uses.
SELDOM_USED = {
    "myst_nb.ext.glue": ("IPython", "IPython.display"),
    "myst_nb.core.execute": tuple(
        f"myst_nb.core.execute.{it}" for it in ("cache", "direct", "inline")
    ),
    "jupyter_book.utils": ("jupyter_client.kernelspec",),
    "sphinx.builders.linkcheck": ("requests.exceptions", "sphinx.util"),
    "sphinx.ext.intersphinx._load": ("sphinx.util",),
    "sphinx.transforms.post_transforms.images": ("sphinx.util",),
    "sphinx.search.en": ("snowballstemmer",),
}


def import_lightly() -> None:
    """Leave SQLAlchemy, ZeroMQ, IPython and Requests unloaded until something calls on them."""
    mode, usual = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(
        lambda importer, name, _: name in SELDOM_USED.get(str(importer), ())
    )
    sys.set_lazy_imports("all")
    try:
        for importer in SELDOM_USED:
            import_module(importer)
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(usual)


def speed_up() -> None:
    # For a debugging message that nobody sees, Sphinx writes out every event's whole page.
    vars(events)["repr"] = lambda _: ""
    # Every transform searches the whole tree, and docutils makes a generator for each node.
    usual: Any = nodes.Node.findall

    def findall(node: Any, condition: Any = None, *arguments: Any, **options: Any) -> Any:
        if arguments or options:
            return usual(node, condition, *arguments, **options)
        if condition is None or isinstance(condition, type):
            return _search(node, condition or object)
        return filter(condition, _search(node, object))

    nodes.Node.findall = findall  # type: ignore[method-assign, assignment]


def _search(root: Any, kind: type) -> Iterator[Any]:
    """As in docutils, a caller may change a node's children before they are searched."""
    levels = [iter([root])]
    while levels:
        for node in levels[-1]:
            if isinstance(node, kind):
                yield node
            if node.children:
                levels.append(iter(node.children))
                break
        else:
            levels.pop()


class Reading:
    """Sphinx's `Builder.read_doc` in two halves, so that code can run between them."""

    def __init__(self, app: Sphinx, name: str) -> None:
        self.app, self.env, self.name = app, app.env, name
        self.path = self.env.doc2path(name)
        filetype = get_filetype(app.config.source_suffix, self.path)
        self.publisher: Any = app.registry.get_publisher(app, filetype)
        self.state: dict[str, Any] = {}

    @contextmanager
    def resumed(self) -> Iterator[None]:
        """Make this the page that directives, roles and transforms find themselves on."""
        self.env.prepare_settings(self.name)
        self.env.temp_data.update(self.state, _parser=self.publisher.parser)
        try:
            with (
                sphinx_domains(self.env),
                rst.default_role(self.name, self.env.config.default_role),
            ):
                yield
        finally:
            self.state = dict(self.env.temp_data)
            self.env.temp_data.clear()
            self.env.ref_context.clear()

    def parse(self, text: str) -> nodes.document:
        self.app.events.emit("env-purge-doc", self.env, self.name)
        self.env.clear_doc(self.name)
        # The publisher's settings serve all its pages, and these may be half read at once.
        settings = copy(self.publisher.settings)
        settings.record_dependencies = DependencyList()
        source = StringInput(text, self.path)
        document: nodes.document = self.publisher.reader.read(
            source, self.publisher.parser, settings
        )
        return document

    def finish(self, document: nodes.document) -> None:
        self.publisher.document, self.publisher.source = document, StringInput("", self.path)
        self.publisher.apply_transforms()
        self.env.all_docs[self.name] = time_ns() // 1000
        # An `{eval-rst}` block drags the environment into the pickle.
        self.env.temp_data.clear()
        assert self.app.builder
        self.app.builder.write_doctree(self.name, document)
        # Under `lecture5 serve` this outlives a build, and would give the page's last tree.
        self.env._pickled_doctree_cache.pop(self.name, None)


@contextmanager
def trees_from(env: Any, source: Callable[[str], Any]) -> Iterator[None]:
    """Have Sphinx ask `source` for a page's tree, which it would unpickle each time."""
    env.get_doctree = source
    try:
        yield
    finally:
        del env.get_doctree


def add_glossary_term(app: Sphinx, term: str, node: nodes.Element) -> None:
    """Give the glossary's entry at `node` one more name."""
    domain: Any = app.env.get_domain("std")
    domain._note_term(term, node["ids"][0], location=node)


def silence_extensions(app: Sphinx, modules: tuple[str, ...], files: re.Pattern[str]) -> None:
    """Disconnect the listeners of these modules, and drop the files that they added."""
    for listeners in app.events.listeners.values():
        for listener in list(listeners):
            if getattr(listener.handler, "__module__", "").startswith(modules):
                app.disconnect(listener.id)
    for added in (app.registry.css_files, app.registry.js_files):
        for file in [file for file in added if files.search(file[0] or "")]:
            added.remove(file)  # type: ignore[arg-type]


def stand_in_for(app: Sphinx, extension: str, **settings: object) -> None:
    """Have Sphinx take an extension for loaded, so that a course may name it but not install it."""
    app.extensions.setdefault(extension, Extension(extension, None))
    for name, default in settings.items():
        if name not in app.config:
            app.add_config_value(name, default, "env")


def added_files(app: Sphinx) -> list[str]:
    """The scripts and style sheets that extensions put on every page."""
    return [file[0] or "" for file in (*app.registry.js_files, *app.registry.css_files)]


def take_warnings(app: Sphinx, handler: logging.Handler) -> logging.Logger:
    """Put `handler` in the place of the one that prints Sphinx's warnings."""
    handler.addFilter(sphinx_logging.WarningSuppressor(app))
    handler.addFilter(sphinx_logging.WarningLogRecordTranslator(app))
    logger = logging.getLogger(sphinx_logging.NAMESPACE)
    for other in logger.handlers[:]:
        if isinstance(other, sphinx_logging.WarningStreamHandler):
            logger.removeHandler(other)
    logger.addHandler(handler)
    return logger
