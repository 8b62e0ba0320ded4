"""Words that Sphinx and MyST-NB would write in one language."""

import re

from docutils import nodes

from ...text import JOIN, Text

ADMONITIONS = {
    "attention": Text("注意", "Attention"),
    "caution": Text("小心", "Caution"),
    "danger": Text("危险", "Danger"),
    "error": Text("错误", "Error"),
    "hint": Text("提示", "Hint"),
    "important": Text("要点", "Important"),
    "note": Text("说明", "Note"),
    "seealso": Text("另见", "See also"),
    "tip": Text("小技巧", "Tip"),
    "warning": Text("警告", "Warning"),
}
NUMBERED = {
    "figure": Text("图", "Figure"),
    "table": Text("表", "Table"),
    "code-block": Text("代码", "Listing"),
    "section": Text("小节", "Section"),
}
STATEMENTS = {
    "algorithm": Text("算法", "Algorithm"),
    "assumption": Text("假设", "Assumption"),
    "axiom": Text("公理", "Axiom"),
    "conjecture": Text("猜想", "Conjecture"),
    "corollary": Text("推论", "Corollary"),
    "criterion": Text("准则", "Criterion"),
    "definition": Text("定义", "Definition"),
    "example": Text("例", "Example"),
    "lemma": Text("引理", "Lemma"),
    "notation": Text("记号", "Notation"),
    "observation": Text("观察", "Observation"),
    "proof": Text("证明", "Proof"),
    "property": Text("性质", "Property"),
    "proposition": Text("命题", "Proposition"),
    "remark": Text("注", "Remark"),
    "theorem": Text("定理", "Theorem"),
}
BOXES = STATEMENTS | {"exercise": Text("练习", "Exercise"), "solution": Text("解答", "Solution")}
# Sphinx puts a figure's number into a format of one language, so that format holds a marker.
NUMBER_FORMATS = {kind: f"\ue000{kind}\ue000 %s" for kind in NUMBERED}
MARKER = re.compile("\ue000([\\w-]+)\ue000")
WITHHELD = Text("（本版未收录）", "(not in this edition)")
INDEX_TITLE = Text("索引", "Index")
UNTITLED_FIGURE = Text("代码画出的图", "A figure drawn by the code")


def title_and_body(admonition: nodes.Element) -> tuple[list[nodes.Node], list[nodes.Node]]:
    if admonition.children and isinstance(admonition[0], nodes.title):
        return admonition[0].children[:], admonition.children[1:]
    return [nodes.Text(str(ADMONITIONS.get(admonition.tagname, "")))], admonition.children[:]


def in_language(text: str, language: str) -> str:
    """One language of text that may be a pair, or may hold the marker of a figure's number."""
    chinese, joined, english = text.partition(JOIN)
    text = english if joined and language == "en" else chinese
    return MARKER.sub(lambda match: str(getattr(NUMBERED[match[1]], language)), text)
