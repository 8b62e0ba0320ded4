"""Numbers as short text that does not mislead."""

import math


def format_number(value: float, scale: float = math.inf, digits: int = 7) -> str:
    """Round to ``digits`` figures (one fewer below 1), or more to show a hundredth of ``scale``.

    Whole numbers are written in full, and no other number is rounded to look whole.

    >>> [format_number(x) for x in (120000024.0, 0.1 + 0.2, 167.99999997)]
    ['120000024', '0.3', '167.99999997']
    >>> format_number(1234567.8912, scale=0.5)
    '1234567.891'
    """
    if not math.isfinite(value):
        return str(value)
    if value == int(value) and abs(value) < 1e16:
        return str(int(value))
    digits -= abs(value) < 1
    if 0 < scale < math.inf:
        needed = math.floor(math.log10(abs(value))) - math.floor(math.log10(scale)) + 3
        digits = min(max(digits, needed), 17)
    # Past 14 figures, what separates a number from a whole one is rounding error.
    while digits < 14 and abs(value) < 1e14 and float(f"{value:.{digits}g}").is_integer():
        digits += 1
    return f"{value:.{digits}g}"


def format_location(value: float, scale: float) -> str:
    """Format a distribution's centre, leaving out what is only rounding error.

    >>> format_location(0.1 + 0.2 - 0.3, scale=1)
    '0'
    """
    return format_number(0 if abs(value) < 1e-12 * scale else value, scale)


def format_probability(value: float) -> str:
    """Format a probability so that its distance from 1 can be read too."""
    return format_number(value, scale=(1 - value) / 100)


def format_from_log(log_value: float) -> str:
    """``exp(log_value)`` to three figures, such as ``"1.23e+4567"``, at any finite magnitude."""
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.2e}".split("e")
    return f"{mantissa}e{int(exponent) + int(carry):+d}"
