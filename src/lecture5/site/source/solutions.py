"""The ways in which an author marks a solution."""

import re
from collections.abc import Iterator
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from .passages import tags_in

# nbgrader's and Otter's, in code and in prose.
REGION = re.compile(
    r"(?ims)^([ \t]*)[#=]+ *BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME|IGNORE)\b( NO PROMPT)?"
    r".*?(?:END \2[^\n]*|\Z)"
)
# Otter's marks, after the code on a line.
LINE_MARK = re.compile(
    r"(?m)^[ \t]*[^#\s].*?# ?(SOLUTION NO PROMPT|SOLUTION\b|(?:SEED|IGNORE)(?=[ \t]*$))"
)
PROMPT_LINE = re.compile(r"(?m)^.*# ?(?:BEGIN|END) PROMPT[ \t]*$\n?")
SOLUTION_COMMENT = re.compile(r"\s*#+ ?SOLUTION\b|\s*#.*# ?IGNORE\s*\Z")
ASSIGNMENT_TARGET = re.compile(r"\s*(?:[\w.]+(?:\[[^][]*\])*,? ?)++\s*(?:=(?!=)|<-)")
# A comment that no grader defines, or that would leave the lines below it published.
AMBIGUOUS_COMMENT = re.compile(r"(?m)#[ \t]*(?:(?i:solution)[ \t#:：]*|SOLUTION\b.*)$")
PROSE_MARK = re.compile(r"(?i)\s*(?:<strong>|\*\*)solution:?(?:</strong>|\*\*)")


def is_solution(metadata: dict[str, Any]) -> bool:
    nbgrader = metadata.get("nbgrader")
    return "solution" in tags_in(metadata) or (
        isinstance(nbgrader, dict) and bool(nbgrader.get("solution"))
    )


def misspelt_tag(metadata: dict[str, Any]) -> str | None:
    """A tag that one letter too many, too few, wrong or out of place parts from `solution`."""

    def shortened(word: str) -> set[str]:
        return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}

    others = (tag for tag in tags_in(metadata) if tag != "solution" and len(tag) < 10)
    return next((tag for tag in others if shortened(tag) & shortened("solution")), None)


def has_marked_solution(code: str) -> bool:
    return remove_marked_solution(code) != code.rstrip()


def remove_marked_solution(code: str) -> str:
    """Return the student's version of `code`, with `...` for each marked region and line."""

    def replace_region(region: re.Match[str]) -> str:
        has_prompt = region[2].upper() == "SOLUTION" and not region[3]
        return f"{region[1]}..." if has_prompt else ""

    code = REGION.sub(replace_region, code)
    if LINE_MARK.search(code) or PROMPT_LINE.search(code):
        statements = _split_logical_lines(PROMPT_LINE.sub("", code))
        code = "".join(map(_replace_marked_statement, statements))
    return code.rstrip()


def _split_logical_lines(code: str) -> Iterator[str]:
    """Yield `code` in pieces that end at a line break outside brackets and strings."""
    start = depth = 0
    for index, kind, text in PythonLexer().get_tokens_unprocessed(f"{code}\n"):
        if kind is Token.Punctuation:
            depth = max(0, depth + (text in "([{") - (text in ")]}"))
        elif kind in Token.Text and "\n" in text and not (depth or "\\" in text):
            end = index + text.rindex("\n") + 1
            yield code[start:end]
            start = end
    yield code[start:]


def _replace_marked_statement(statement: str) -> str:
    """Return the student's version of a logical line, all of which any mark in it covers."""
    if not (mark := LINE_MARK.search(statement)):
        return "" if SOLUTION_COMMENT.match(statement) else statement
    if mark[1] != "SOLUTION":
        return ""
    if target := ASSIGNMENT_TARGET.match(statement):
        return f"{target[0]} ...\n"
    return f"{statement.removesuffix(statement.lstrip())}...\n"


def find_ambiguous_comment(code: str) -> str | None:
    """Return a comment such as `# Solution`, if `code` has it, some statement and no mark."""
    comment = AMBIGUOUS_COMMENT.search(code)
    has_statement = re.search(r"(?m)^[ \t]*[^#\s.]", code)
    return (
        comment[0].strip() if comment and has_statement and not has_marked_solution(code) else None
    )
