"""How a citation and a list of references read: close to APA, and whole with any field missing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pybtex.plugin
import sphinxcontrib.bibtex.plugin
from pybtex.richtext import HRef, Tag, Text
from pybtex.style import FormattedEntry
from pybtex.style.formatting import BaseStyle
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from ...project.labels import CHINESE

SOURCES = ("publisher", "school", "institution", "organization", "howpublished", "note")


def _round() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


def _surnames() -> PersonStyle:
    other: Any = " et al."
    return PersonStyle(sep2=" & ", last_sep=", & ", other=other)


@dataclass
class Citations(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_textual: BracketStyle = field(default_factory=_round)
    bracket_author: BracketStyle = field(default_factory=_round)
    bracket_label: BracketStyle = field(default_factory=_round)
    bracket_year: BracketStyle = field(default_factory=_round)
    person: PersonStyle = field(default_factory=_surnames)


class References(BaseStyle):
    default_sorting_style = "author_year_title"
    label_prefix = ""

    def format_labels(self, entries: Iterable[Any]) -> list[str]:
        return [f"{self.label_prefix}:{entry.key}" for entry in entries]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # pybtex sets a method of this name on the instance.
        del self.format_labels

    def format_entry(self, label: str, entry: Any, bib_data: Any = None) -> FormattedEntry:
        fields = {name.lower(): value for name, value in entry.fields.items()}

        def part(name: str) -> Any:
            return Text.from_latex(fields.get(name, "").replace("--", "–"))

        people = entry.persons.get("author") or entry.persons.get("editor") or []
        year = fields.get("year") or fields.get("date", "")[:4] or "n.d."
        holder = part("journal") or part("journaltitle") or part("booktitle")
        title = part("title") if holder else _slanted(part("title"))
        issue = Text(part("volume"), f"({fields['number']})" if "number" in fields else "")
        place = Text(", ").join(list(filter(None, [_slanted(holder), issue, part("pages")])))
        source = next(filter(None, map(part, SOURCES)), "")
        sentences: list[Any] = [Text(_names(people), f" ({year})"), title, place, source]
        text = Text(" ").join([each.add_period() for each in sentences if each])
        doi = re.sub(r"^https?://(dx\.)?doi\.org/", "", fields.get("doi", ""))
        if address := (doi and f"https://doi.org/{doi}") or fields.get("url"):
            address = address.replace("\\", "")
            text = Text(text, " ", HRef(address, address))
        return FormattedEntry(entry.key, text, label)


def _slanted(title: Any) -> Any:
    """Chinese has no italics."""
    return title if CHINESE.search(str(title)) else Tag("em", title)


def _names(people: list[Any]) -> Any:
    names = [_name(person) for person in people]
    if names and str(names[-1]) == "others":
        return Text(Text(", ").join(names[:-1]), ", et al.")
    if len(names) < 2 or CHINESE.search(str(names[0])):
        return Text(", ").join(names)
    return Text(Text(", ").join(names[:-1]), ", & ", names[-1])


def _name(person: Any) -> Any:
    family = Text(" ").join(person.rich_prelast_names + person.rich_last_names)
    given = person.rich_first_names + person.rich_middle_names
    if CHINESE.search(str(family)):
        return Text(family, *given)
    initials = Text(" ").join([each.abbreviate() for each in given])
    return Text(family, ", ", initials) if given else family


def register(name: str) -> None:
    References.label_prefix = name
    pybtex.plugin.register_plugin("pybtex.style.formatting", name, References, force=True)
    group = "sphinxcontrib.bibtex.style.referencing"
    sphinxcontrib.bibtex.plugin.register_plugin(group, name, Citations, force=True)
