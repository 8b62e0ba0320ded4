"""The Sphinx parser for Markdown and notebooks: MyST's, fed one passage after another."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from myst_nb.sphinx_ import Parser as NotebookParser
from myst_parser.config.main import MdParserConfig, merge_file_level
from myst_parser.parsers.mdit import create_md_parser
from sphinx.application import Sphinx
from sphinx.util import import_object

from ..project.problems import CELL_STRIDE, CourseError
from ..project.textfiles import read_mapping
from .chapter import Chapter
from .chinese import chinese
from .habits import jupyter_habits, with_title
from .headings import ensure_title
from .joining import linear_joining
from .messages import complain
from .options import page_options
from .otter import tag_otter_solutions
from .passages import Passage, passages_of, tags_in
from .renderer import Renderer
from .tex_syntax import tex_syntax
from .withholding import withholds_prose

CHAPTER = "lecture5_chapter"


class Parser(NotebookParser):
    def parse(self, inputstring: str, document: nodes.document) -> None:
        chapter: Chapter = document.settings.env.temp_data[CHAPTER]
        chapter.text = inputstring
        try:
            chapter.metadata, chapter.passages = _opened(chapter)
        except CourseError as error:
            complain(document, error.problem.message, line=error.problem.line)
        if chapter.file.endswith(".ipynb") or len(chapter.passages) > 1:
            chapter.passages = list(tag_otter_solutions(chapter.passages))
        chapter.options = page_options(chapter.options, chapter.metadata, document)
        markdown = parser_for(chapter, document)
        title, stem = chapter.metadata.get("title"), Path(chapter.file).stem
        definitions: dict[str, Any] = {}
        tokens = _published(_block_tokens(chapter, markdown, definitions), chapter, document)
        # Links are read last, as one cell may define what an earlier one uses.
        state = StateCore(
            "", markdown, definitions, list(_folded(with_title(list(tokens), title, stem)))
        )
        markdown.core.process(state)
        chapter.renderer.render(
            [*state.tokens, Token("page_end", "", 0)], markdown.options, definitions
        )
        chapter.renderer.end_page()
        ensure_title(document, str(title or stem))


def _opened(chapter: Chapter) -> tuple[dict[str, Any], list[Passage]]:
    """`nb_custom_formats` names a function, such as jupytext's, that makes a text a notebook."""
    for suffix, (function, arguments, _) in chapter.options.custom_formats.items():
        if chapter.file.endswith(suffix) and chapter.text:
            notebook = import_object(function)(chapter.text, **(arguments or {}))
            return passages_of(nbformat.writes(notebook), f"{chapter.file}.ipynb")
    return passages_of(chapter.text, chapter.file)


def parser_for(chapter: Chapter, document: nodes.document) -> MarkdownIt:
    config = merge_file_level(
        document.settings.env.myst_config,
        chapter.metadata,
        lambda _, message: complain(document, message, line=1, is_error=False),
    )
    markdown = create_md_parser(config, Renderer).disable("front_matter", ignoreInvalid=True)
    if not (config.commonmark_only or config.gfm_only):
        markdown.use(tex_syntax).use(jupyter_habits, is_notebook=chapter.file.endswith(".ipynb"))
    options: Any = markdown.use(chinese).use(linear_joining).options
    options.update(document=document, chapter=chapter)
    chapter.renderer = markdown.renderer
    return markdown


def parse_piece(
    chapter: Chapter, text: str, line: int, dialect: str, *, is_inline: bool
) -> list[nodes.Node]:
    """Markdown that a chapter's code gave, as nodes for its tree."""
    if chapter.renderer is None:  # A page in reStructuredText.
        options = parser_for(chapter, chapter.document).options
        options["chapter"].renderer.setup_render(options, {})
    renderer: Any = chapter.renderer
    holder = nodes.Element()
    usual = renderer.md, renderer.md_config
    if dialect != "myst":
        renderer.md_config = MdParserConfig(
            commonmark_only=dialect != "gfm", gfm_only=dialect == "gfm"
        )
        renderer.md = create_md_parser(renderer.md_config, Renderer)
    with renderer.current_node_context(holder):
        renderer.nested_render_text(text, line - 1, inline=is_inline)
    renderer.md, renderer.md_config = usual
    return holder.children


def _block_tokens(chapter: Chapter, markdown: MarkdownIt, definitions: Any) -> Iterator[Token]:
    for passage in chapter.passages:
        lines = [passage.offset, passage.offset + 1]
        if passage.kind != "markdown":
            yield Token("cell", "", 0, map=lines, meta={"passage": passage})
            continue
        if passage.offset >= CELL_STRIDE:
            yield Token("myst_block_break", "", 0, map=lines, meta=passage.metadata)
        tokens: list[Token] = []
        markdown.block.parse(passage.text.replace("\0", "") + "\n", markdown, definitions, tokens)
        for token in tokens:
            token.map = token.map and [line + passage.offset for line in token.map]
        yield from tokens


def _published(tokens: Iterator[Token], chapter: Chapter, document: Any) -> Iterator[Token]:
    """A Markdown cell runs from its `+++` to the next one, or to the next code cell."""
    is_withheld = False
    for token in tokens:
        if token.type == "myst_block_break" and not token.level and token.map:
            try:
                token.meta = token.meta or read_mapping(token.content, "", token.map[0] + 1)
            except CourseError as error:
                complain(document, error.problem.message, line=error.problem.line)
            is_withheld = withholds_prose(token.meta, chapter.settings)
        elif _is_code_cell(token):
            is_withheld = False
        if not is_withheld:
            yield token


def _is_code_cell(token: Token) -> bool:
    return token.type == "cell" or (token.info.startswith("{code-cell}") and not token.level)


def _folded(tokens: list[Token]) -> Iterator[Token]:
    """Wrap the text of each Markdown cell that is tagged as hidden. Its headings stay in sight."""
    is_hidden = is_open = False
    for token in tokens:
        starts_passage = token.type == "myst_block_break" and not token.level
        if starts_passage or _is_code_cell(token):
            is_hidden = starts_passage and bool(
                {"hide-cell", "hide-input"} & {*tags_in(token.meta)}
            )
        if not token.level and token.nesting >= 0:
            stays_out = starts_passage or token.type in ("heading_open", "myst_target")
            if is_open != (belongs := is_hidden and not stays_out):
                is_open = belongs
                yield Token("fold_open", "", 1) if is_open else Token("fold_close", "", -1)
        yield token
    if is_open:
        yield Token("fold_close", "", -1)


def setup(app: Sphinx) -> None:
    app.add_source_parser(Parser, override=True)
