"""What a cell shows, sent to the page as it comes and cut off when it floods."""

import io
import sys
from collections.abc import Callable
from pprint import pformat
from typing import Any

from ..markup import BOKEH_MIME, EXPLORER_MIME, bokeh_html

MAX_CHARACTERS = 20_000
MAX_LINES = 1_000
MAX_RICH_OUTPUTS = 20
MAX_RICH_CHARACTERS = 5_000_000

Send = Callable[[dict[str, Any]], None]


class Display:
    def __init__(self, send: Send) -> None:
        self.send = send
        # Earlier cells run unseen.
        self.is_on = False
        self.characters = self.lines = self.rich_outputs = self.rich_characters = 0
        self.was_cut = False

    def write(self, stream: str, text: str) -> None:
        if not self.is_on or not text:
            return
        kept = ""
        if self.characters < MAX_CHARACTERS and self.lines < MAX_LINES:
            lines = text[: MAX_CHARACTERS - self.characters].splitlines(keepends=True)
            kept = "".join(lines[: MAX_LINES - self.lines])
            self.characters += len(kept)
            self.lines += kept.count("\n")
            self.send({"kind": stream, "text": kept})
        if len(kept) < len(text):
            self.cut()

    def show(self, *values: object) -> None:
        for value in values if self.is_on else ():
            self.publish(_bundle(value))

    def show_result(self, value: object) -> None:
        """The cell's last value gets room of its own, however much was printed."""
        self.characters = self.lines = 0
        self.show(value)

    def publish(self, bundle: dict[str, Any]) -> None:
        if not self.is_on:
            return
        if (html := _html(bundle)) is None:
            self.write("result", f"{bundle.get('text/plain', '')}\n")
            return
        self.rich_outputs += 1
        self.rich_characters += len(html)
        if self.rich_outputs > MAX_RICH_OUTPUTS or self.rich_characters > MAX_RICH_CHARACTERS:
            self.cut()
        else:
            self.send({"kind": "html", "html": html})

    def cut(self) -> None:
        if not self.was_cut:
            self.send({"kind": "cut"})
        self.was_cut = True


class Stream(io.TextIOBase):
    def __init__(self, display: Display, kind: str) -> None:
        self.display, self.kind = display, kind

    def write(self, text: str) -> int:
        self.display.write(self.kind, text)
        return len(text)


def _bundle(value: Any) -> dict[str, Any]:
    if "bokeh.models" in sys.modules:
        from ..kernel import bokeh_output

        if isinstance(value, bokeh_output.UIElement):
            return bokeh_output.bundle(value)
    bundle: dict[str, Any] = {}
    # Asked of the type, since a class has its instances' methods too.
    if hasattr(type(value), "_repr_mimebundle_"):
        made = value._repr_mimebundle_(include=None, exclude=None) or {}
        bundle |= made[0] if isinstance(made, tuple) else made
    if hasattr(type(value), "_repr_html_"):
        bundle.setdefault("text/html", value._repr_html_())
    return bundle if "text/plain" in bundle else bundle | {"text/plain": _plain(value)}


def _plain(value: object) -> str:
    """Close to what IPython prints."""
    if isinstance(value, type):
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    text = repr(value)
    if type(value) in (dict, list, tuple, set) and len(text) < MAX_CHARACTERS:
        return pformat(value, width=79, sort_dicts=False)
    return text


def _html(bundle: dict[str, Any]) -> str | None:
    if EXPLORER_MIME in bundle:
        return str(bundle[EXPLORER_MIME]["html"])
    return bokeh_html(bundle[BOKEH_MIME]) if BOKEH_MIME in bundle else bundle.get("text/html")
