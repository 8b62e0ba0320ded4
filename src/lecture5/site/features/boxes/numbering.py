"""What each box is called, on its own page and in a link from any other."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.domains import Domain
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from ....text import JOIN, Text
from ...build.course import Course
from ...outputs.labels import BOXES, WITHHELD
from ...source.headings import words_of
from ...source.messages import complain
from ...source.nodes import Box, every


class Entry(NamedTuple):
    page: str
    id: str
    kind: str
    counter: str
    # Among its page's boxes with the same counter.
    place: int
    title: str
    labels: tuple[str, ...]
    target: str


class Boxes(Domain):
    """Sphinx numbers boxes as it does figures, once a domain says what counts."""

    # The name that sphinx-proof's directives start with.
    name, label = "prf", "Numbered boxes"
    dangling_warnings = {"ref": "undefined label: %(target)r"}  # noqa: RUF012
    initial_data = {"pages": {}}  # noqa: RUF012

    def get_enumerable_node_type(self, node: nodes.Node) -> str | None:
        return node.get("counter") if isinstance(node, Box) else None

    def clear_doc(self, docname: str) -> None:
        self.data["pages"].pop(docname, None)

    def process_doc(self, env: Any, docname: str, document: nodes.document) -> None:
        entries = self.data["pages"][docname] = {}
        counts: Counter[str] = Counter()
        for box in every(document, Box):
            if box["ids"]:
                counter, title = box.get("counter", ""), words_of(box.title) if box.title else ""
                counts[counter] += 1
                labels = tuple(filter(None, dict.fromkeys([*box["names"], box.get("label", "")])))
                details = (counts[counter], title, labels, box.get("target", ""))
                entries[box["ids"][0]] = Entry(
                    docname, box["ids"][0], box["kind"], counter, *details
                )

    def entries(self) -> Iterator[Entry]:
        for _, entries in sorted(self.data["pages"].items()):
            yield from entries.values()

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for entry in self.entries():
            for label in entry.labels:
                yield label, repr(entry), entry.kind, entry.page, entry.id, -1

    def resolve_any_xref(self, *_: Any, **__: Any) -> list[Any]:
        """`NameBoxes` has resolved these links by the time that MyST asks."""
        return []


class NameBoxes(SphinxPostTransform):
    # Before MyST and Sphinx resolve what is left.
    default_priority = 8

    def run(self, **_: Any) -> None:
        domain: Any = self.env.get_domain("prf")
        self.course, self.own = Course.of(self.app), domain.data["pages"].get(self.env.docname, {})
        self.owners: dict[str, list[Entry]] = {}
        for entry in domain.entries():
            for label in entry.labels:
                self.owners.setdefault(label, []).append(entry)
        self.labels = {label: entries[0] for label, entries in self.owners.items()}
        for node in every(self.document, Box | addnodes.pending_xref | nodes.reference):
            if isinstance(node, Box):
                self.name_box(node)
            elif isinstance(node, addnodes.pending_xref):
                self.resolve(node)
            elif node.astext().startswith("#") and node.get("refid") in self.own:
                # MyST's own text for a link to something on this page that has no title.
                node[:] = [nodes.Text(str(self.name_of(self.own[node["refid"]])))]

    def name_box(self, box: Box) -> None:
        entry = self.own.get(next(iter(box["ids"]), ""))
        box["name"] = self.name_of(entry) if entry else BOXES[box["kind"]]
        if not entry:
            return
        for other in (each for label in entry.labels for each in self.owners[label]):
            if other != entry:
                file = self.course.record.pages[other.page].file
                complain(box, f"{file} has this name too. Give each a name of its own.")
        if target := self.labels.get(entry.target):
            box["leads_to"] = self.link(target, nodes.inline()).get("refuri", f"#{target.id}")
        elif entry.target and not self.is_withheld(entry.target):
            complain(box, f"No exercise has the label `{entry.target}`.", is_error=False)

    def is_withheld(self, label: str) -> bool:
        return any(label in page.withheld_labels for page in self.course.record.pages.values())

    def number_of(self, entry: Entry) -> str:
        numbers = (
            self.env.toc_fignumbers.get(entry.page, {}).get(entry.counter, {}).get(entry.id, ())
        )
        # sphinx-exercise counts through a book whose chapters have no numbers; we start afresh.
        is_ours = (
            entry.kind == "exercise" and "sphinx_exercise" not in self.course.settings.extensions
        )
        if not numbers or (is_ours and len(numbers) == 1):
            return str(entry.place) if entry.counter else ""
        return ".".join(map(str, numbers))

    def name_of(self, entry: Entry) -> Text:
        target = self.labels.get(entry.target)
        if target and not target.target:
            exercise = self.name_of(target)
            return Text(
                f"{exercise.zh}{' ' * bool(target.counter)}的解答", f"Solution to {exercise.en}"
            )
        word, number = BOXES[entry.kind], self.number_of(entry)
        return Text(f"{word.zh} {number}".strip(), f"{word.en} {number}".strip())

    def link(self, entry: Entry, words: nodes.Node) -> nodes.reference:
        assert self.app.builder
        return make_refnode(self.app.builder, self.env.docname, entry.page, entry.id, words)

    def resolve(self, link: addnodes.pending_xref) -> None:
        if link["reftype"] not in ("ref", "numref", "myst") or link["refdomain"] == "doc":
            return
        label, words = nodes.fully_normalize_name(link["reftarget"]), link[0]
        entry = self.labels.get(label)
        page, _ = self.env.domaindata["std"]["anonlabels"].get(label, (None, None))
        if entry and (link["refdomain"] == "prf" or page in (None, entry.page)):
            link.replace_self(self.link(entry, self.words_for(entry, link)))
        elif self.is_withheld(label):
            link.replace_self(words if link["refexplicit"] else nodes.inline("", str(WITHHELD)))

    def words_for(self, entry: Entry, link: addnodes.pending_xref) -> nodes.Node:
        if not link["refexplicit"]:
            use_title = entry.title and not entry.counter
            return nodes.inline("", entry.title if use_title else str(self.name_of(entry)))
        if link["reftype"] != "numref":
            return link[0]
        number = self.number_of(entry)
        text = link.astext().replace("%s", number).replace("{number}", number)
        return nodes.inline("", text.replace("{name}", entry.title.replace(JOIN, " / ")))


def setup(app: Sphinx) -> None:
    app.add_domain(Boxes, override=True)
    app.add_post_transform(NameBoxes)
