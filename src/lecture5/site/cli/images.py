"""`lecture5 images`: copy a course's images from other hosts into it."""

import io
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

import requests
from PIL import Image, UnidentifiedImageError

from ..project.remote import folder_for

MAX_BYTES = 50_000_000
TIMEOUT_SECONDS = 30
AT_ONCE = 6
SVG = re.compile(rb"\s*(?:<[?!][^>]*>\s*)*<svg\b")


class NotCopied(Exception):
    pass


def copy_images(addresses: Iterable[str], root: Path) -> Iterator[tuple[str, str]]:
    """Each address, with why it could not be copied, or with nothing."""

    def attempt(address: str) -> tuple[str, str]:
        try:
            _copy(address, root / folder_for(address))
        except NotCopied as error:
            return address, str(error)
        return address, ""

    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(attempt, sorted(addresses))


def _copy(address: str, folder: Path) -> None:
    content = _download(urljoin("https:", address))
    stem = re.sub(r"\W+", "-", PurePosixPath(unquote(urlsplit(address).path)).stem)[:40] or "image"
    name = f"{stem}.{_suffix(content)}"
    folder.mkdir(parents=True, exist_ok=True)
    # A build passes over a name with a dot in front, so it never meets half a file.
    (folder / ".part").write_bytes(content)
    (folder / ".part").replace(folder / name)


def _download(address: str) -> bytes:
    content = bytearray()
    # Wikimedia refuses a client that does not name itself.
    headers = {"User-Agent": "lecture5 (copies a course's images)"}
    try:
        with requests.get(address, headers=headers, timeout=TIMEOUT_SECONDS, stream=True) as reply:
            if not reply.ok:
                raise NotCopied(f"its host answered {reply.status_code}")
            for chunk in reply.iter_content(2**16):
                content += chunk
                if len(content) > MAX_BYTES:
                    raise NotCopied(f"it is larger than {MAX_BYTES // 10**6} MB")
    except requests.RequestException as error:
        raise NotCopied(f"its host did not answer ({type(error).__name__})") from None
    return bytes(content)


def _suffix(content: bytes) -> str:
    """From the bytes, as a host may send a sign-in page under an image's address."""
    if SVG.match(content.removeprefix(b"\xef\xbb\xbf")):
        return "svg"
    try:
        return (Image.open(io.BytesIO(content)).format or "").lower().replace("mpo", "jpeg")
    except UnidentifiedImageError, Image.DecompressionBombError:
        raise NotCopied("what came is not an image") from None
