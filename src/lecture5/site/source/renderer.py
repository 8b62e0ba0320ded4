"""MyST's renderer, taught our cells, our headings and the habits of notebooks."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from markdown_it.tree import SyntaxTreeNode
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from myst_parser.warnings_ import MystWarnings

from ..project.problems import CourseError, crash_message
from ..project.textfiles import read_text
from .cell_options import parse_cell_options
from .chapter import Chapter
from .chinese import joins_without_space
from .messages import complain
from .nodes import Box, Cell, End, Rule, every
from .passages import Passage, code_passage, tags_in
from .raw_html import with_formulas
from .withholding import withholds_prose

UNREAD_IMAGE = re.compile(r"!\[[^][]*\]\((?:(?!!\[)[^)])+\)")
TEX_LABEL = re.compile(r"\\label\{([^{}]*)\}")
TEX_REFERENCE = re.compile(r"\s*\\(?:eq)?ref\{([^{}]*)\}\s*")
ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\]\s*", re.IGNORECASE)
NUMBERED_ENVIRONMENT = re.compile(
    r"\\begin\{(align|alignat|eqnarray|equation|flalign|gather|multline)\}"
)
HTML_BOX = re.compile(r"""<div[^<>]*class=["']admonition""")
BREAKS = ("", "<br />", "\\\\")
OPTIONS_THEN_FENCE = re.compile(r"\A(?::[\w-]+:.*\n)++(?=:::)")
UNCLOSED = (
    "This fence is never closed. Close it, and give any fence around it more colons or "
    "backticks than it has."
)


class _PassageStart(nodes.Invisible, nodes.Element):
    pass


class Renderer(SphinxRenderer):
    """MyST calls each `render_NAME` method for the tokens of that type."""

    top_level_headings = 0
    # That of the directive being read.
    outer_fence: SyntaxTreeNode | None = None
    current_node: Any

    @property
    def chapter(self) -> Chapter:
        chapter: Chapter = self.md_options["chapter"]
        return chapter

    def complain(self, token: SyntaxTreeNode, message: str) -> None:
        complain(self.document, message, line=_line_of(token))

    def render_page_end(self, token: SyntaxTreeNode) -> None:
        """The footnotes come next, and must not go into a box that was left open."""
        while isinstance(self.current_node, Box):
            self.current_node = self.current_node.parent

    def end_page(self) -> None:
        for image in every(self.document, nodes.image):
            # Sphinx forgets the line of an image that has no source text.
            image.rawsource = image["uri"][:100]
        for box in every(self.document, Box):
            if box.get("is_open"):
                complain(box, f"This is never closed. End it with {{{box['kind']}-end}}.")
        for start in every(self.document, _PassageStart):
            # Left in the tree, it would part a label from the heading in the next cell.
            after = start.findall(nodes.Element, include_self=False, ascend=True)
            first = next((node for node in after if not isinstance(node, nodes.Invisible)), None)
            if first is not None:
                first["passage"] = first.get("passage", {}) | start["metadata"]
            start.parent.remove(start)

    def create_warning(self, message: str, subtype: MystWarnings, **place: Any) -> Any:
        if subtype is MystWarnings.MD_FOOTNOTE_MISSING:
            label = message.split("'")[1]
            # MyST knows only its own footnotes, and not those of an extension or of reST.
            if nodes.fully_normalize_name(label) in self.document.nameids:
                return None
            place["line"] = self.document.footnote_refs[label][0].line
        return super().create_warning(message, subtype, **place)

    def render_myst_block_break(self, token: SyntaxTreeNode) -> None:
        self.current_node += _PassageStart(metadata=token.meta)

    def render_fold(self, token: SyntaxTreeNode) -> None:
        with self.current_node_context(nodes.container(classes=["toggle"]), append=True):
            self.render_children(token)

    def render_myst_line_comment(self, token: SyntaxTreeNode) -> None:
        if token.meta.get("is_doubtful"):
            advice = "Write `\\%` for the sign, or `<!-- -->` around a comment."
            self.complain(token, f"This `%` could be a percent sign or start a comment. {advice}")
        super().render_myst_line_comment(token)

    def render_cell(self, token: SyntaxTreeNode) -> None:
        self.add_cell(token.meta["passage"], _line_of(token))

    def add_cell(self, passage: Passage, fence_line: int) -> None:
        if passage.kind != "code":
            formats = [passage.metadata.get(key) for key in ("format", "raw_mimetype")]
            if "text/html" in formats and not withholds_prose(
                passage.metadata, self.chapter.settings
            ):
                self.current_node += nodes.raw("", passage.text, format="html")
            return
        code = passage.text
        if name := passage.metadata.get("load"):
            file, path = self.sphinx_env.relfn2path(str(name))
            self.sphinx_env.note_dependency(file)
            if not (self.chapter.root / path).is_file():
                message = f"`:load: {name}` names no file. Paths start at this chapter."
                raise CourseError(self.chapter.file, fence_line, message)
            code = read_text(self.chapter.root / path, file)
        passage, options, problems = parse_cell_options(
            replace(passage, text=code), self.chapter.metadata, self.chapter.file
        )
        for problem in problems:
            complain(self.document, problem.message, line=problem.line, is_error=problem.is_error)
        metadata = passage.metadata
        cell = Cell(code=passage.text.rstrip(), metadata=metadata, tags=tags_in(metadata))
        cell["options"], cell["typed_code"] = options, code.rstrip()
        cell["number"], cell["exercise"], cell["is_solution"] = None, None, False
        cell["saved_outputs"], cell["fence_line"] = passage.saved_outputs, fence_line
        cell.source, cell.line = self.document["source"], passage.offset + 1
        self.current_node += cell

    def render_fence(self, token: SyntaxTreeNode) -> None:
        if self.is_closed(token):
            super().render_fence(token)

    def render_colon_fence(self, token: SyntaxTreeNode) -> None:
        if not token.info.strip().startswith("{") or self.is_closed(token):
            super().render_colon_fence(token)

    def is_closed(self, token: SyntaxTreeNode) -> bool:
        """Otherwise what follows falls outside its block, and a solution's would be published."""
        start, end = token.map or (0, 0)
        if outer := self.outer_fence:
            # Its closing line was taken for the outer block's, unless a directive made it up.
            matters = token.markup.startswith(outer.markup) and token.markup in outer.content
        else:
            # The end of a notebook's cell closes anything, and the end of a file a plain listing.
            matters = token.info.strip().startswith("{") and not self.chapter.file.endswith(
                ".ipynb"
            )
        if matters and end - start != token.content.count("\n") + 2:
            self.complain(token, UNCLOSED)
            return False
        return True

    def render_directive(
        self, token: SyntaxTreeNode, name: str, arguments: str, **options: Any
    ) -> None:
        line, outer, outer_fence = _line_of(token), self.current_node, self.outer_fence
        self.outer_fence = token
        try:
            if (name := name.lower()) in ("code-cell", "raw-cell"):
                passage = code_passage(token.content, self.chapter.file, line)
                self.add_cell(replace(passage, kind=name.removesuffix("-cell")), line)
            else:
                assert token.token
                # MyST would take a fence right under the options for one more option.
                token.token.content = OPTIONS_THEN_FENCE.sub(r"\g<0>\n", token.content)
                super().render_directive(token, name, arguments, **options)
                if name == "glossary":
                    _set_term_lines(self.current_node[-1], token)
        except CourseError as error:
            is_here = error.problem.file == self.chapter.file
            message = error.problem.message if is_here else str(error)
            complain(self.document, message, line=error.problem.line if is_here else line)
        except Exception as error:
            self.current_node = outer
            self.complain(token, crash_message(f"this {{{name}}}", error))
        self.outer_fence = outer_fence
        self.follow_gate(token)

    def follow_gate(self, token: SyntaxTreeNode) -> None:
        """Between `{exercise-start}` and `{exercise-end}`, everything goes into the box."""
        here = self.current_node
        last = here[-1] if here.children else None
        if isinstance(last, Box) and last.get("is_open"):
            self.current_node = last
        elif isinstance(last, End):
            kind = here.pop()["kind"]
            if isinstance(here, Box) and here.get("is_open") and here["kind"] == kind:
                here["is_open"], self.current_node = False, here.parent
            else:
                self.complain(token, f"No {{{kind}-start}} is open here.")

    def nested_render_text(self, text: str, lineno: int, *args: Any, **kwargs: Any) -> None:
        """MyST's count of lines inside a directive can be a little off, so check it."""
        first = text.split("\n", 1)[0].strip()
        for candidate in (lineno, lineno - 1, lineno + 1, lineno - 2) if first else ():
            if first in self.chapter.text_of(candidate + 1):
                lineno = candidate
                break
        super().nested_render_text(text, lineno, *args, **kwargs)

    def render_blockquote(self, token: SyntaxTreeNode) -> None:
        """GitHub's `> [!NOTE]` is a box."""
        super().render_blockquote(token)
        quote = self.current_node[-1]
        first = quote.next_node(nodes.Text)
        if first and first.parent.parent is quote and (alert := ALERT.fullmatch(first)):
            del first.parent[:2]
            body = [child for child in quote if child.astext() or child.children]
            quote.replace_self(getattr(nodes, alert[1].lower())("", *body))

    def render_hr(self, token: SyntaxTreeNode) -> None:
        if isinstance(self.current_node, nodes.section | nodes.document):
            super().render_hr(token)
        else:
            self.current_node += Rule()

    def render_inline(self, token: SyntaxTreeNode) -> None:
        # MyST gives all of a paragraph its first line.
        if token.token and token.map:
            line = token.map[0]
            if not self.current_node.line:
                self.add_line_and_source_path(self.current_node, token)
            for child in token.token.children or []:
                child.map = [line, line + 1]
                line += child.type.endswith("break") + child.content.count("\n")
        super().render_inline(token)

    def render_softbreak(self, token: SyntaxTreeNode) -> None:
        before, after = _text_beside(token, "previous_sibling"), _text_beside(token, "next_sibling")
        if not joins_without_space(before[-1:], after[:1]):
            super().render_softbreak(token)

    def render_paragraph(self, token: SyntaxTreeNode) -> None:
        """Lift display formulas out of the text around them."""
        super().render_paragraph(token)
        paragraph = self.current_node[-1]
        if not any(isinstance(child, nodes.math_block) for child in paragraph):
            return
        self.current_node.pop()
        stands_alone = (nodes.math_block, nodes.target)
        for alone, run in groupby(paragraph.children, lambda node: isinstance(node, stands_alone)):
            children = list(run)
            if alone:
                self.current_node.extend(children)
            elif kept := _without_outer_breaks(children):
                self.current_node.append(paragraph.copy())
                self.current_node[-1].extend(kept)

    def render_math_display(self, token: SyntaxTreeNode) -> None:
        assert token.token
        labels = TEX_LABEL.findall(token.content)
        if len(labels) > 1:
            token.token.content = TEX_LABEL.sub(self._number_row, token.content)
        elif labels and not token.info:
            token.token.info = labels[0]
        elif token.meta["is_bare"] and not labels and self.is_numbered_by_amsmath(token.content):
            serial = self.sphinx_env.new_serialno("amsmath")
            token.token.info = f"{self.sphinx_env.docname}-{serial}"
        if token.info:
            self.render_math_block_label(token)
        else:
            self.render_math_block(token)

    def is_numbered_by_amsmath(self, tex: str) -> bool:
        enabled = self.chapter.settings.section("parse").get("myst_enable_extensions") or ()
        return "amsmath" in enabled and bool(NUMBERED_ENVIRONMENT.match(tex)) and "\\tag" not in tex

    def _number_row(self, label: re.Match[str]) -> str:
        """An empty formula takes the row's label and number."""
        row = nodes.math_block(label=label[1], nowrap=False, is_row=True)
        self.current_node += [self.add_math_target(row), row]
        return rf"\tag{{\ref{{{label[1]}}}}}"

    def render_math_inline(self, token: SyntaxTreeNode) -> None:
        if reference := TEX_REFERENCE.fullmatch(token.content):
            self.nested_render_text(f"{{eq}}`{reference[1]}`", _line_of(token) - 1, inline=True)
        else:
            super().render_math_inline(token)

    def render_math_unclosed(self, token: SyntaxTreeNode) -> None:
        self.complain(token, f"`{token.content}` starts a formula that never ends. Close it.")

    def render_html_block(self, token: SyntaxTreeNode) -> None:
        pieces = with_formulas(token.content, _line_of(token))
        is_box = "html_admonition" in self.md_config.enable_extensions and HTML_BOX.match(
            token.content
        )
        if len(pieces) > 1 and not is_box:
            self.current_node.extend(pieces)
        else:
            super().render_html_block(token)

    def render_text(self, token: SyntaxTreeNode) -> None:
        if (
            "<!--" in token.content
            and token.parent
            and re.search(r"(?<!\\)<!--", token.parent.content)
        ):
            advice = "Start it on a line of its own, where it may hold blank lines, and close it."
            self.complain(token, f"This comment does not end in its paragraph. {advice}")
        if image := UNREAD_IMAGE.search(token.content):
            advice = "Give a path from this file, inside <…> if it has spaces, and nothing else."
            self.complain(token, f"{image[0]} is not read as an image. {advice}")
        super().render_text(token)

    def render_image(self, token: SyntaxTreeNode) -> None:
        source = str(token.attrs["src"])
        if not re.match(r"\w+:", source):
            token.attrs["src"] = unquote(source).replace("\\", "/")
        super().render_image(token)

    def update_section_level_state(self, section: nodes.section, level: int) -> None:
        """The first heading is the page's title, and all others go beneath it."""
        is_title = not self.document.next_node(nodes.section)
        self.top_level_headings += level == 1
        has_parts = self.top_level_headings > 1
        super().update_section_level_state(section, 1 if is_title else max(2, level + has_parts))

    def generate_heading_target(
        self, token: SyntaxTreeNode, level: int, node: nodes.Element, title_node: nodes.Element
    ) -> None:
        """Its id waits until its words are final: see headings.py."""
        node["is_heading"] = True


def _line_of(token: SyntaxTreeNode) -> int:
    return token.map[0] if token.map else 0


def _set_term_lines(glossary: nodes.Element, token: SyntaxTreeNode) -> None:
    """MyST counts a term's line from the start of the directive's body, and not of the file."""
    lines = enumerate(token.content.split("\n"), _line_of(token) + 1)
    line_numbers = {text.strip(): number for number, text in lines}
    for term in every(glossary, nodes.term):
        term.line = line_numbers.get(term.rawsource, _line_of(token))


def _text_beside(token: SyntaxTreeNode, side: str) -> str:
    """The nearest text on one side, looking into emphasis and past empty tokens."""
    while token := getattr(token, side):
        if text := "".join(each.content for each in token.walk() if each.token):
            return text
    return ""


def _without_outer_breaks(children: list[nodes.Node]) -> list[nodes.Node]:
    def is_break(node: nodes.Node) -> bool:
        return isinstance(node, nodes.Text | nodes.raw) and node.astext().strip() in BREAKS

    kept = [index for index, child in enumerate(children) if not is_break(child)]
    return children[kept[0] : kept[-1] + 1] if kept else []
