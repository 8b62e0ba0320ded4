"""Parsing a bilingual label, `中文 | English`, whose bar could also be the one in `P(H | D)`."""

import re

from ...text import Text

CHINESE = re.compile(r"[\u3400-\u9fff]")
# Chinese characters, CJK punctuation and full-width forms.
CJK = re.compile(r"[\u3001-\u303f\u3400-\u9fff\uff01-\uff5b\uff5d-\uff60]")
EXPLICIT_SEPARATOR = " |en| "
SEPARATOR = re.compile(r"(?<!\s)(?:\s*(?P<explicit>\|en\|)\s*|\s+\|\s+|\s*｜\s*)")
# Any closing bracket matches any opening one: intervals and Chinese input methods both mix them.
OPENING_BRACKETS, CLOSING_BRACKETS = "([{（［｛【〔《〈⟨「『“", ")]}）］｝】〕》〉⟩」』”"
CODE_OR_FORMULA = re.compile(r"`++[^`]++`++|\$(?=\S)[^$]++(?<=\S)\$(?!\d)")
# Replaces each character that must not be parsed. It is neither a letter nor a space.
MASK = "\ufffc"
SYMBOL = re.compile(r"[^\W\d_\u3400-\u9fff]++")
ADVICE = (
    f"To separate the languages, write `中文{EXPLICIT_SEPARATOR}English`. To show the bar, put it "
    "inside brackets or a formula, as in `P(H | D)`, or write `|` with no spaces, as in `θ|y`."
)


class AmbiguousLabelError(ValueError):
    """A bar in the label may be either the language separator or part of the text."""

    def __init__(self, label: str, reason: str) -> None:
        excerpt = label if len(label) <= 80 else f"{label[:79]}…"
        excerpt = re.sub(f"{MASK}+", "…", excerpt)
        super().__init__(f"The bar in `{excerpt}` is ambiguous: {reason}. {ADVICE}")


def mask_text(text: str) -> str:
    """Return `text` at the same length, with all but its Chinese characters masked."""
    return "".join(character if CHINESE.match(character) else MASK for character in text)


def find_separator(label: str, *, expects_pair: bool = False) -> tuple[int, int] | None:
    """Return the span of the language separator, or None if `label` serves both languages.

    `expects_pair` is for a title in a bilingual chapter, which may be a pair even though it has
    no Chinese. Raises `AmbiguousLabelError`.
    """
    if not SEPARATOR.search(label):
        return None
    text = CODE_OR_FORMULA.sub(lambda match: mask_text(match[0]), label)
    explicit = [match for match in SEPARATOR.finditer(text) if match["explicit"]]
    if len(explicit) == 1:
        return explicit[0].span()
    unbracketed, unclosed_index = _mask_brackets(text)
    bars = explicit or list(SEPARATOR.finditer(unbracketed))
    if not bars or not (explicit or expects_pair or CHINESE.search(text)):
        return None
    start, end = bars[0].span()
    if len(bars) > 1:
        reason = "there are several outside brackets"
    elif unclosed_index < start:
        reason = "a bracket before it is never closed"
    elif not CJK.search(text, 0, start):
        reason = "no Chinese precedes it"
    elif end == len(text) or CHINESE.search(unbracketed, end):
        reason = "what follows it is not English"
    elif _is_conditional(text[:start], text[end:]):
        reason = "it stands between two symbols"
    else:
        return start, end
    raise AmbiguousLabelError(label, reason)


def _mask_brackets(text: str) -> tuple[str, int]:
    """Return `text` with each bracketed span masked, and the index of the first unclosed bracket.

    The index is `len(text)` if all are closed.
    """
    open_indices: list[int] = []
    spans: list[tuple[int, int]] = []
    for index, character in enumerate(text):
        if character in OPENING_BRACKETS:
            open_indices.append(index)
        elif character in CLOSING_BRACKETS and open_indices:
            start = open_indices.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, index + 1))
    characters = list(text)
    for start, end in spans:
        characters[start:end] = MASK * (end - start)
    return "".join(characters), min(open_indices, default=len(text))


def _is_conditional(before: str, after: str) -> bool:
    """Whether the bar may mean "given", as in `后验 θ | y`.

    A translation repeats the symbol that its original ends in, as in `人数 n | People, n`.
    """
    if not (reversed_symbol := SYMBOL.match(before[::-1])):
        return False
    symbol, following = reversed_symbol[0][::-1].casefold(), SYMBOL.match(after)
    if symbol not in SYMBOL.findall(after.casefold()):
        return True
    # `θ | y ~ N(θ, 1)` repeats its symbol too. "A" is also an English word.
    condition = following[0].casefold() if following else ""
    return len(symbol) == len(condition) == 1 and condition not in (symbol, "a")


def split_pair(label: str) -> Text:
    """Split `中文 | English`. Any other label serves both languages.

    So does an ambiguous one, which `find_label_error` reports where its line is known.
    """
    try:
        span = find_separator(label)
    except AmbiguousLabelError:
        span = None
    return Text(label[: span[0]], label[span[1] :]) if span else Text(label, label)


def find_label_error(label: str, *, expects_pair: bool = False) -> str | None:
    """Return the error message for an ambiguous `label`."""
    try:
        find_separator(label, expects_pair=expects_pair)
    except AmbiguousLabelError as error:
        return str(error)
    return None
