"""Of a cell that the page never shows, notebooks and Run get only what later cells need."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment
from pygments.util import ClassNotFound

from ..runtime.browser.effects import READING_METHOD
from ..runtime.browser.flow import Flow, Step
from ..runtime.browser.limits import Local
from ..runtime.browser.statements import IPYTHON, Statement
from .messages import complain
from .nodes import Cell

# A cell magic whose body is ordinary code.
HEADER = re.compile(r"(?:(%%(?:time|timeit|prun|capture)\b[^#\n]*).*\n)?")
ONLY_SHOWS = re.compile(r"%%(?:html|markdown|latex|svg|js|javascript)\b", re.IGNORECASE)
COMMENTS = (Comment, Comment.Single, Comment.Multiline, Comment.Special)
TRAILING_COMMENT = re.compile(r"""(?:^|\s)#(?:\s.*|[^'"]*)$""")
# A docstring in code that `ast` cannot parse because it has magics.
STRING_STATEMENT = re.compile(r"""(?s)(?<=:\n)(\s+)[rRuU]?(\"{3}|'{3}|["']).*?\2(?=[ \t]*\n)""")
SECRET_IS_KEPT = (
    "Only a withheld key or solution uses `{name}`, but downloads would keep its code, which may "
    "change something that later cells use. Compute it in `:answer:` or in the solution instead."
)
READS_A_TABLE = re.compile(
    "agg|corr|cov|describe|groupby|head|idxm(ax|in)|median|n?unique|quantile|tail|value_counts"
)


def needed_code(cells: list[Cell], unseen: list[Cell], secret_names: set[str]) -> dict[int, str]:
    """By the number of each unseen cell. It has no comments and no docstrings.

    Reports each of `secret_names` whose definition is kept only for a side effect that it may have.
    """
    flow, numbers = Flow(Local()), {cell["number"] for cell in unseen}
    ran = (it for it in cells if it["number"] not in numbers or "skip-execution" not in it.tags)
    steps = [step for cell in ran for step in flow.add_cell(cell["number"], _parts(cell)[1])]
    wanted: set[str] = set()
    kept: dict[int, list[Statement]] = {number: [] for number in numbers}
    for step in reversed(steps):
        if step.cell in numbers:
            acts = not only_reads(step.statement) and (
                _sets_the_scene(step) or wanted & step.changes
            )
            if not (acts or wanted & step.statement.binds):
                continue
            kept[step.cell].insert(0, step.statement)
        wanted |= step.reads | step.statement.mentions
        wanted |= step.statement.binds if step.statement.may_not_bind else set()
    for step, name in _find_secret_definitions(steps, numbers, secret_names):
        if step.statement in kept[step.cell]:
            cell = next(cell for cell in unseen if cell["number"] == step.cell)
            complain(cell, SECRET_IS_KEPT.format(name=name))
    return {cell["number"]: _text(kept[cell["number"]], *_parts(cell)) for cell in unseen}


def _find_secret_definitions(
    steps: list[Step], unseen_numbers: set[int], secret_names: set[str]
) -> Iterator[tuple[Step, str]]:
    """Yield each unseen step, with its variable, whose value only withheld code needs."""
    public_names: set[str] = set()
    secret_names = set(secret_names)
    for step in reversed(steps):
        statement = step.statement
        if step.cell not in unseen_numbers or public_names & (statement.binds | statement.changes):
            public_names |= step.reads | statement.mentions
        elif (names := secret_names & statement.binds) and not statement.modules:
            secret_names |= step.reads
            yield step, min(names)


def _parts(cell: Cell) -> tuple[str, str]:
    header = HEADER.match(cell.code)
    assert header
    return (header[1] or "").rstrip(), cell.code[header.end() :]


def only_reads(statement: Statement) -> bool:
    """Such as `print(table.median())`, whose table is of no known sort to Run."""
    is_plain = isinstance(statement.node, ast.Assign | ast.Expr) and not statement.changes
    is_plain &= bool(statement.calls)
    functions = [call.function for call in statement.calls]
    return is_plain and all(
        READING_METHOD.fullmatch(function[-1]) or READS_A_TABLE.fullmatch(function[-1])
        if function[1:]
        else function[0] in ("print", "display", "len", "round", "float", "int", "abs")
        for function in functions
    )


def _sets_the_scene(step: Step) -> bool:
    """An import, a magic, a seed, an option, or a file written."""
    statement = step.statement
    is_magic = (IPYTHON,) in statement.chains
    return bool(statement.modules) or is_magic or step.has_wide_effect or statement.node is None


def _text(statements: list[Statement], header: str, code: str) -> str:
    lines = code.split("\n")
    if not statements or ONLY_SHOWS.match(code):
        return ""
    if code.startswith("%%"):
        magic = TRAILING_COMMENT.sub("", lines[0])
        body, language = "\n".join(lines[1:]), _language_of(magic)
        if "python" in language.name.lower():
            body = _remove_docstrings(body)
        return "\n".join([magic, _without_comments(body, language)])
    if statements[0].node is None:
        return _without_comments(_remove_docstrings(code), get_lexer_by_name("ipython3"))
    pieces = [header] if header else []
    for each in statements:
        assert each.node
        if (IPYTHON,) in each.chains:
            typed = "\n".join(lines[each.node.lineno - 1 : each.node.end_lineno])
            pieces += [TRAILING_COMMENT.sub("", it) for it in _remove_docstrings(typed).split("\n")]
            continue
        typed = ast.get_source_segment(code, each.node) or "#"
        is_whole = "#" not in typed and not getattr(each.node, "decorator_list", None)
        pieces.append(_remove_docstrings(typed if is_whole else ast.unparse(each.node)))
    return "\n".join(pieces)


class _StringStatementRemover(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        is_string = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return ast.Pass() if is_string else node


def _remove_docstrings(code: str) -> str:
    """Replace each statement that is only a string with `pass`. Other code is returned as typed."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return STRING_STATEMENT.sub(r"\1pass", code)
    original = ast.unparse(tree)
    stripped = ast.unparse(_StringStatementRemover().visit(tree))
    return code if stripped == original else stripped


def _language_of(magic: str) -> Lexer:
    """A cell magic is named after its language, or names a file or a program."""
    name, *arguments = magic.removeprefix("%%").split() or [""]
    words = [word for word in arguments if not word.startswith("-")] or [""]
    writes = name in ("writefile", "file")
    with suppress(ClassNotFound):
        if writes:
            return get_lexer_for_filename(words[0].strip("'\""))
        return get_lexer_by_name(words[0] if name == "script" else name)
    return get_lexer_by_name("text" if writes else "ipython3")


def _without_comments(code: str, language: Lexer) -> str:
    tokens = language.get_tokens_unprocessed(code + "\n")
    # Some lexers count the end of the line as part of its comment.
    kept = ("\n" * text.endswith("\n") if kind in COMMENTS else text for _, kind, text in tokens)
    return "".join(kept).removesuffix("\n")
