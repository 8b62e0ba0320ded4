"""Citations by author and year, from a course's .bib files, through sphinxcontrib-bibtex."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config

from ...project.settings import read_settings
from ...source.nodes import every
from ..katex import is_tex

STYLE = "lecture5"
FORMULA = re.compile(r"\$([^$\s\d][^$]*)\$")
CHINESE_WORDS = (
    (re.compile(r"(?<=[\u3400-\u9fff]) et al\."), "等"),
    (re.compile(r"(?<=[\u3400-\u9fff]) & (?=[\u3400-\u9fff])"), "和"),
)


def _configure(app: Sphinx, config: Config) -> None:
    settings = read_settings(Path(app.srcdir))
    config.bibtex_bibfiles = list(settings.bibliographies)
    if not {"bibtex_default_style", "bibtex_reference_style"} & settings.sphinx.keys():
        config.bibtex_reference_style = STYLE
    # A list without labels suits only citations that name their authors.
    if config.bibtex_reference_style in (STYLE, "author_year"):
        config.bibtex_default_style = settings.sphinx.get("bibtex_default_style", STYLE)


def _forget_withheld_citations(app: Sphinx, doctree: nodes.document) -> None:
    """sphinxcontrib-bibtex records a citation as it is parsed, before anything is withheld."""
    domain: Any = app.env.get_domain("cite")
    published = {name for link in every(doctree, addnodes.pending_xref) for name in link["ids"]}
    domain.citation_refs[:] = [
        citation
        for citation in domain.citation_refs
        if citation.docname != app.env.docname or citation.citation_ref_id in published
    ]


def _polish(app: Sphinx, doctree: nodes.document, _: str) -> None:
    for entry in every(doctree, nodes.citation):
        if entry[0].astext().startswith(f"{STYLE}:"):
            del entry[0]
        for text in every(entry, nodes.Text):
            pieces = enumerate(FORMULA.split(text))
            made = [
                nodes.math(it, it) if odd % 2 and is_tex(it) else nodes.Text(it)
                for odd, it in pieces
            ]
            text.parent.replace(text, made)
    for link in every(doctree, nodes.reference):
        for text in every(link.parent, nodes.Text) if _is_citation(link) else ():
            words = str(text)
            for pattern, chinese in CHINESE_WORDS:
                words = pattern.sub(chinese, words)
            text.parent.replace(text, nodes.Text(words))


def _is_citation(link: nodes.reference) -> bool:
    return "reftitle" in link and isinstance(link.parent, nodes.inline)


def setup(app: Sphinx) -> None:
    if not read_settings(Path(app.srcdir)).bibliographies:
        return
    from .styles import register

    app.setup_extension("sphinxcontrib.bibtex")
    register(STYLE)
    app.connect("config-inited", _configure, priority=100)
    app.connect("doctree-read", _forget_withheld_citations)
    app.connect("doctree-resolved", _polish)
