"""A Chinese font for matplotlib, which ships with none."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib import font_manager
from platformdirs import user_cache_path

WEB_FONT = Path(__file__).parent / "assets" / "noto-sans-sc.woff"


@cache
def register_chinese_font() -> str:
    """Make Noto Sans SC known to matplotlib, and return its family name."""
    digest = sha256(WEB_FONT.read_bytes()).hexdigest()[:16]
    font = user_cache_path("lecture5") / "fonts" / f"noto-sans-sc-{digest}.ttf"
    if not font.exists():
        _unpack(font)
    font_manager.fontManager.addfont(font)
    return str(font_manager.get_font(font).family_name)


def _unpack(target: Path) -> None:
    """Matplotlib's FreeType cannot open WOFF. The result appears whole or not at all."""
    from filelock import FileLock
    from fontTools.ttLib import TTFont

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")), TemporaryDirectory(dir=target.parent) as scratch:
        if target.exists():
            return
        draft = Path(scratch, target.name)
        with TTFont(WEB_FONT, recalcTimestamp=False) as font:
            font.flavor = None
            font.save(draft)
        draft.replace(target)
