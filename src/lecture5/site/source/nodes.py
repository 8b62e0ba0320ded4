"""What a chapter is made of, besides docutils' own nodes. None of these knows an output format.

A formula is docutils' `math` or `math_block`. The first node of a notebook's Markdown cell
carries that cell's metadata as `passage`.
"""

from collections.abc import Iterator
from typing import Any

from docutils import nodes

Formula = nodes.math | nodes.math_block


class Pair(nodes.General, nodes.Element):
    """One piece of prose in both languages: two `Language` blocks, Chinese first."""


class Language(nodes.General, nodes.Element):
    """Blocks in one `language`."""


class Phrase(nodes.Inline, nodes.TextElement):
    """A few words in one `language`."""


class Value(nodes.Inline, nodes.TextElement):
    """The result of `code`, in prose. It has `versions`, one for each round of its drill."""


class Cell(nodes.General, nodes.Element):
    """`code`, with its `tags` and `metadata`. It holds only the parts that a reader is shown.

    Cell
        CellInput     literal_block
        CellOutput    literal_block, image, math_block, raw, Drawing, Explorer, Chart…
    """

    @property
    def code(self) -> str:
        return str(self["code"])

    @property
    def tags(self) -> list[str]:
        return list(self["tags"])


class CellInput(nodes.General, nodes.Element):
    pass


class CellOutput(nodes.General, nodes.Element):
    pass


class HtmlOutput(nodes.General, nodes.Element):
    """A cell's HTML, as `raw` pieces with its formulas between them."""


class Drawing(nodes.General, nodes.Element):
    """A figure of ours, with a `size`, and by language an `alt` and a file for each theme."""


class Explorer(nodes.General, nodes.Element):
    """The `html` of an explorer, whose controls it holds. Its child is a still `Drawing`."""


class Chart(nodes.General, nodes.Element):
    """What a `library` draws in the browser, from `content`."""


class Interactive(nodes.General, nodes.Element):
    """A function's results for each setting of some controls. `order` gives each setting's frame.

    Interactive
        ControlLabel   a control's name; it has a `kind`, `values` and the place of its `start`
        Frame          outputs. The first is on show at the start
    """


class ControlLabel(nodes.Inline, nodes.TextElement):
    pass


class Frame(nodes.General, nodes.Element):
    pass


class Box(nodes.General, nodes.Element):
    """What has a `kind` and may have a `title` child, a label and a number from its `counter`."""

    @property
    def title(self) -> nodes.title | None:
        return self[0] if self.children and isinstance(self[0], nodes.title) else None

    @property
    def body(self) -> list[nodes.Node]:
        return self.children[1:] if self.title is not None else self.children[:]


class End(nodes.Invisible, nodes.Element):
    """Closes the box of this `kind` that was left open (`is_open`). It never enters the tree."""


class Exercise(Box):
    """Its `options` as typed and, once the code has run, the `key` that judges an answer.

    Exercise
        title, the question's blocks and cells
        Choice        Option, the reason's blocks
        Mistake       why the number that its `code` gives is wrong
        Hint, Solution
    """

    def parts[Kind: nodes.Node](self, kind: type[Kind]) -> list[Kind]:
        return [child for child in self.children if isinstance(child, kind)]

    @property
    def help(self) -> list[nodes.Node]:
        """What follows the place for the answer. An open question has none, and keeps its order."""
        return [*self.parts(Hint), *self.parts(Solution)] if self["key"] else []

    @property
    def question(self) -> list[nodes.Node]:
        later = self.help
        return [it for it in self.body if not (isinstance(it, Choice | Mistake) or it in later)]


class Option(nodes.Inline, nodes.TextElement):
    pass


class Choice(nodes.General, nodes.Element):
    pass


class Mistake(nodes.General, nodes.Element):
    pass


class Hint(nodes.General, nodes.Element):
    pass


class Solution(Box):
    """Outside an exercise, it names its exercise's label as `target`."""


class Slide(nodes.General, nodes.Element):
    """Where a slide of this `type` starts. It may hold a `rubric` and words for the slide alone."""


class Rule(nodes.General, nodes.Element):
    """A line across a box or a list, where docutils allows no `transition`."""


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while (node := node.parent) is not None:
        yield node


def enclosing[Kind: nodes.Node](node: nodes.Node, kind: type[Kind]) -> Kind | None:
    return next((each for each in ancestors(node) if isinstance(each, kind)), None)


def every(root: nodes.Node, kind: Any) -> list[Any]:
    """The nodes of a class or a union of classes, as a list that outlasts changes to the tree."""
    found, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, kind):
            found.append(node)
        waiting += node.children[::-1]
    return found
