"""What an author's raw HTML needs before it is published."""

from selectolax.lexbor import LexborHTMLParser

# Coloured with a white page in mind. The last is a table styled by pandas.
OWN_COLOURS = (
    ":is([style*='color:'], [style*='background'], font[color], [bgcolor], table[id^='T_'])"
    ":not(.l5-explorer, .l5-explorer *, .highlight *)"
)


def mark_own_colours(tree: LexborHTMLParser) -> None:
    """Let the dark theme turn these over, so that they stay readable."""
    for node in tree.css(OWN_COLOURS):
        node.attrs["class"] = f"{node.attrs.get('class') or ''} l5-own-colours".strip()
