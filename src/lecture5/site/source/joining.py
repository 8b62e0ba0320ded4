"""Joining neighbouring pieces of text in linear time and memory."""

from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline


def linear_joining(md: MarkdownIt) -> None:
    """markdown-it's own rule keeps a copy of every prefix, so a long line takes gigabytes."""
    md.inline.ruler2.before("fragments_join", "join_runs", _join_runs)


def _join_runs(state: StateInline) -> None:
    joined = []
    for is_text, run in groupby(state.tokens, key=lambda token: token.type == "text"):
        tokens = list(run)
        if is_text:
            tokens[-1].content = "".join(token.content for token in tokens)
        joined += tokens[-1:] if is_text else tokens
    state.tokens[:] = joined
