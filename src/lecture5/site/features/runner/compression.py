"""How a pack is compressed. A host may compress nothing, so the build does."""

import gzip
from importlib.util import find_spec

# A Python that was compiled without liblzma still builds a site, with larger packs.
HAS_XZ = find_spec("_lzma") is not None
# xz saves a quarter or more, and takes several times as long. So it is for the large packs that
# most readers wait for, and that a machine makes only once.
WORTH_XZ = ("module", "wasm", "stdlib", "numpy", "helpers", "bokeh")
# Within 4% of the default's size, in little over half of its time.
XZ_EFFORT = {"preset": 6, "dict_size": 1 << 21, "nice_len": 32, "depth": 12, "pb": 0}
GZIP_START = b"\x1f\x8b"


def compressed(name: str, content: bytes) -> bytes:
    if not (HAS_XZ and name in WORTH_XZ):
        return gzip.compress(content, compresslevel=6, mtime=0)
    import lzma

    # The browser's decoder verifies this kind of checksum.
    filters = [{"id": lzma.FILTER_LZMA2, **XZ_EFFORT}]
    return lzma.compress(content, check=lzma.CHECK_CRC32, filters=filters)


def decompressed(pack: bytes) -> bytes:
    if pack.startswith(GZIP_START):
        return gzip.decompress(pack)
    import lzma

    return lzma.decompress(pack)
