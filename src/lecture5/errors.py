"""Errors for questions that have no answer."""

from lecture5.text import Text


class BilingualError(ValueError):
    """An error that a reader may see. ``words`` holds it in both languages; ``str`` is English."""

    def __init__(self, zh: str, en: str) -> None:
        super().__init__(zh, en)
        self.words = Text(zh, en)

    def __str__(self) -> str:
        return self.words.en


class UndefinedError(ValueError):
    """The quantity does not exist, such as the mode of a flat density."""


class ImproperError(UndefinedError):
    """A density has infinite area, so it is not a probability distribution."""


class PrecisionError(BilingualError, UndefinedError):
    """The quantity exists, but is beyond the range or the precision of the numerical method."""

    @classmethod
    def for_tail(cls, distribution: object, location: str) -> "PrecisionError":
        """The error for a tail of ``distribution`` at ``location``, such as ``"x=3"``."""
        return cls(
            f"{distribution} 在 {location} 处的尾部超出了数值积分的精度范围。"
            "请改问不那么极端的值，或者换一个不那么极端的先验。",
            f"the tail of {distribution} at {location} is beyond the precision of numerical "
            "integration: ask for a less extreme value, or use a less extreme prior",
        )
