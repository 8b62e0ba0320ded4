"""A static host on loopback that gzips, counts bytes, and stands in for the peer's CDNs."""

import gzip
import mimetypes
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import unquote, urlsplit

from lecture5.site.outputs.html.assets import bokeh_script

from .tools import SCRATCH, run

MATHJAX = SCRATCH / "node_modules" / "mathjax"
REWRITES = {
    rb"https://cdn\.jsdelivr\.net/npm/mathjax@3/": rb"/mathjax/",
    rb"https://cdn\.bokeh\.org/bokeh/release/(bokeh[a-z-]*)-[\d.]+\.min": rb"/bokeh/\1.min",
    # A notebook's plot waits one second for BokehJS, so on a slow line the peer would draw nothing.
    rb"attempts > 100\)": rb"false)",
}


class Host(ThreadingHTTPServer):
    site: Path
    sent = 0

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A page may be closed while its files are on their way.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


@cache
def _body(path: Path) -> tuple[bytes, bool]:
    """A file as it goes over the wire, and whether that is gzipped."""
    content = path.read_bytes()
    for pattern, local in REWRITES.items() if path.suffix == ".html" else ():
        content = re.sub(pattern, local, content)
    is_text = path.suffix in (".html", ".css", ".js", ".mjs", ".json", ".svg")
    return gzip.compress(content, 6) if is_text else content, is_text


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Host

    def do_GET(self) -> None:
        name = unquote(urlsplit(self.path).path).lstrip("/")
        top, _, rest = name.partition("/")
        shared = {"mathjax": MATHJAX, "bokeh": bokeh_script("")}
        path = shared[top] / rest if top in shared else self.server.site / name
        if not path.is_file():
            self.send_error(404)
            return
        body, is_gzipped = _body(path)
        self.send_response(200)
        self.send_header(
            "Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream"
        )
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        if is_gzipped:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.server.sent += len(body)
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosting(site: Path) -> Iterator[Host]:
    if not MATHJAX.exists():
        run(shutil.which("npm") or "npm", "install", "--prefix", SCRATCH, "mathjax@3.2.2")
    with Host(("127.0.0.1", 0), Handler) as host:
        host.site = site
        Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()
