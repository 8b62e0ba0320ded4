"""Numbers as they are typed, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

SIGN, EXPONENT = "[-+−]?", r"(?:[eE][-+]?\d+)?"
OTHER_MARK = {".": ",", ",": "."}
PLAIN = {
    mark: re.compile(rf"{SIGN}(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+){EXPONENT}") for mark in OTHER_MARK
}
GROUPED = {
    mark: re.compile(rf"{SIGN}[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in OTHER_MARK.items()
}
# A float would change the last digits of an identity card's number.
IDENTIFIER = re.compile(r"\d{16,}")
PERCENT_SIGNS = ("%", "％")


class Notation(NamedTuple):
    """The decimal mark, or "" if nothing shows it, and whether thousands may be marked."""

    decimal: str
    has_thousands: bool = False

    def read(self, cell: str) -> float | None:
        """None for what is no number in this notation."""
        if cell.endswith(PERCENT_SIGNS):
            number = self._read_plain(strip_percent(cell))
            # In binary, 0.7 / 100 is not the float nearest to 0.007.
            return None if number is None else float(Decimal(repr(number)) / 100)
        return self._read_plain(cell)

    def _read_plain(self, cell: str) -> float | None:
        mark = self.decimal or "."
        if self.has_thousands and GROUPED[mark].fullmatch(cell):
            cell = cell.replace(OTHER_MARK[mark], "")
        if not PLAIN[mark].fullmatch(cell) or IDENTIFIER.fullmatch(cell):
            return None
        if not self.decimal and mark in cell:
            return None
        return float(cell.replace(",", ".").replace("−", "-"))


def strip_percent(cell: str) -> str:
    return cell[:-1].rstrip() if cell.endswith(PERCENT_SIGNS) else cell


def looks_numeric(cell: str) -> bool:
    """Whether it is a number in any notation."""
    patterns = (*PLAIN.values(), *GROUPED.values())
    return any(each.fullmatch(cell) for each in patterns) and not IDENTIFIER.fullmatch(cell)


def notation_of(cells: Iterable[str], delimiter: str) -> Notation:
    """Only a file of tabs or semicolons can have decimal commas, and some cell must prove it."""
    if delimiter not in ("\t", ";"):
        return Notation(".")
    for cell in map(strip_percent, cells):
        for mark, other in OTHER_MARK.items():
            if mark in cell and PLAIN[mark].fullmatch(cell) and not GROUPED[other].fullmatch(cell):
                return Notation(mark)
    return Notation("." if delimiter == "\t" else "")
