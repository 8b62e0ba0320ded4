"""Markdown in a language that puts no spaces between its words."""

import re
from functools import cache
from typing import Any

from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from mdit_py_cjk_friendly import cjk_friendly, is_cjk

PUNCTUATION = r"\u3000-\u303f\uff00-\uffef“”‘’…—"
# Characters belong to an address only where they start a part of it, as in /wiki/共轭先验.
NOT_ADDRESS = re.compile(
    rf"[{PUNCTUATION}]|(?<![/=#_\-\u3400-\u9fff])[\u3400-\u9fff]+|[\u3400-\u9fff](?=https?://)"
)


class Linkify(LinkifyIt):
    """Ends an address where the Chinese sentence around it goes on."""

    def pretest(self, text: str) -> Any:
        """The library's own glance is slow, and tries every letter of every paragraph."""
        return ("//" in text or "@" in text) and super().pretest(text)

    def test(self, text: str) -> Any:
        return super().test(_masked(text))

    def match(self, text: str) -> Any:
        return super().match(_masked(text))

    def match_at_start(self, text: str) -> Any:
        return super().match_at_start(_masked(text))


def _masked(text: str) -> str:
    return NOT_ADDRESS.sub(lambda match: " " * len(match[0]), text)


@cache
def _linkify() -> Linkify:
    """One for all chapters, as each holds 200 KB of patterns."""
    return Linkify(options={"fuzzy_link": False})


def chinese(md: MarkdownIt) -> None:
    md.use(cjk_friendly)
    md.linkify = _linkify()


def joins_without_space(before: str, after: str) -> bool:
    """Whether a line that ends in one character runs straight on into one that starts so."""
    wide = [is_cjk(character) for character in (before, after)]
    if not any(wide):
        return False
    has_own_space = any(re.match(f"[{PUNCTUATION}]", character) for character in (before, after))
    return all(wide) or has_own_space
