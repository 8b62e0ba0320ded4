"""One of the site's pages, made ready for paper."""

import json
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...._format import format_number
from ....text import Text
from ..html.navigation import Entry

UNPRINTED = (
    ".katex-mathml, .headerlink, .l5-dark, .l5-run, .l5-no-run, .l5-program, .l5-slide-mark, "
    ".l5-cell-mark, .l5-solved, .l5-answer-row, .l5-feedback, .l5-needs-script, .l5x-chart, "
    ".l5x-views, .l5-explorer > script, .l5-explorer > fieldset, .l5-interactive > script"
)
LIVE = Text("在网页里可以动手试：打开", "Live on the website: open it")
PLAYED = Text("在网页里播放或查看：打开", "On the website only: open it")
ANSWER = Text("答案：", "Answer: ")
TO_ANSWER = Text("答案与提示见书后", "Answer and hints at the back")
TO_HINT = Text("提示见书后", "Hints at the back")


@dataclass
class Heading:
    id: str
    title: str
    below: list[Heading] = field(default_factory=list)


def words_in(text: Text, language: str) -> str:
    return str(getattr(text, language, text))


def _parsed(html: str) -> LexborNode:
    return LexborHTMLParser(f"<body>{html}").css("body > *")[0]


class Chapter:
    """`homes` gives the prefix of the ids of each page that is printed, by its address."""

    def __init__(self, entry: Entry, file: Path, language: str, homes: dict[str, str]) -> None:
        self.address, self.language, self.prefix = file.as_uri(), language, homes[file.as_uri()]
        self.tree = LexborHTMLParser(file.read_text(encoding="utf-8"))
        [self.article, *_] = self.tree.css("main > article")
        other = {"zh": ".l5-en", "en": ".l5-zh"}.get(language, ".l5-figure > .l5-en")
        for unwanted in reversed(self.article.css(f"{UNPRINTED}, {other}")):
            unwanted.decompose()
        self._resolve(homes)
        self._link_to_the_site()
        for part in self.article.css("[id]"):
            part.attrs["id"] = self.prefix + (part.id or "")
        for fold in reversed(self.article.css("details")):
            is_code = fold.css_first(".cell_input") and not fold.css_first(".cell_output")
            if is_code and fold.parent and "cell" in (fold.parent.attrs.get("class") or "").split():
                fold.decompose()
            else:
                fold.attrs["open"] = ""
        title = f"{entry.number} {words_in(entry.title, language)}".strip()
        self.heading = Heading(self.prefix, title, self._sections())

    def say(self, words: Text) -> str:
        return escape(words_in(words, self.language))

    @property
    def styles(self) -> list[str]:
        links = self.tree.css("head link[rel=stylesheet]")
        return [urljoin(self.address, link.attrs["href"]) for link in links]

    def _sections(self) -> list[Heading]:
        headings = self.article.css("section[id] > h2")
        return [
            Heading(it.parent.id or "", " ".join(it.text().split())) for it in headings if it.parent
        ]

    def _resolve(self, homes: dict[str, str]) -> None:
        for part in self.article.css("[src]"):
            part.attrs["src"] = urljoin(self.address, part.attrs["src"])
            part.attrs["loading"] = "eager"
        for link in self.article.css("a[href]"):
            address = urljoin(self.address, link.attrs["href"])
            page, fragment = urldefrag(address)
            home = next(
                (it for known, it in homes.items() if unquote(known) == unquote(page)), None
            )
            link.attrs["href"] = address if home is None else f"#{home}{fragment}"

    def _link_to_the_site(self) -> None:
        for part in self.article.css(
            ".l5-explorer, .l5-interactive, .l5-study, iframe, video, audio"
        ):
            place: LexborNode | None = part
            while (
                place and not (place.id and place.tag == "section") and place.id != (part.id or 0)
            ):
                place = place.parent
            address = escape(f"{self.address}#{place.id if place else ''}")
            words = self.say(LIVE if part.tag == "div" else PLAYED)
            part.insert_after(_parsed(f'<p class="l5-on-site"><a href="{address}">{words}</a></p>'))
            if part.tag != "div":
                part.decompose()

    def take_answers(self, *, has_keys: bool, links_to_them: bool = True) -> str:
        """Takes out the keys, hints and solutions, and gives them as HTML."""
        answers = []
        for number, box in enumerate(self.article.css(".l5-exercise, section > .l5-solution")):
            if box.tag == "details":
                answers.append(box.html or "")
                box.decompose()
                continue
            is_told = has_keys and "data-withheld" not in box.attrs
            told = [self._key_of(box)] if is_told else []
            helps = box.css(".l5-hint, .l5-solution")
            parts = "".join([*told, *(part.html or "" for part in helps)])
            for part in reversed([*helps, *box.css(".l5-reason")]):
                part.decompose()
            if not (parts and links_to_them):
                continue
            title = box.css(".l5-exercise-title")[0].inner_html
            back = f'<a href="#{escape(box.id or self.prefix)}">{title}</a>'
            place = f"{self.prefix}answer-{number}"
            heading = f'<p class="l5-exercise-title">{back}</p>'
            answers.append(f'<div class="l5-back-answer" id="{place}">{heading}{parts}</div>')
            words = self.say(TO_ANSWER if is_told else TO_HINT)
            box.insert_child(_parsed(f'<p class="l5-on-site"><a href="#{place}">{words}</a></p>'))
        return "".join(answers)

    def _key_of(self, box: LexborNode) -> str:
        key = json.loads(box.attrs.get("data-key") or "{}")
        if key.get("versions"):
            answer = format_number(key["versions"][0][0][0], digits=5).replace("-", "−")
            return f"<p><strong>{self.say(ANSWER)}{answer}</strong></p>"
        choices = [box.css(".l5-choice")[index] for index in key.get("correct", [])]
        return "".join(
            f"<p><strong>{self.say(ANSWER)}{it.css('.l5-letter')[0].text()}</strong> "
            f"{it.css('.l5-option')[0].html}</p>{it.css('.l5-reason')[0].inner_html}"
            for it in choices
        )

    def keep_only_exercises(self) -> bool:
        """Says whether there are any."""
        self.take_answers(has_keys=False, links_to_them=False)
        # The edition has no solutions. Whatever else the author folded is not for first sight.
        for fold in reversed(self.article.css("details")):
            fold.decompose()
        parts = self.article.css("h1, .l5-exercise")
        self.article.inner_html = "".join(part.html or "" for part in parts)
        self.heading.below = []
        return bool(self.article.css_first(".l5-exercise"))
