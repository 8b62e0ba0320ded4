"""The preview's web server: the pages as they stand, with a script that listens for builds."""

import json
from pathlib import Path
from typing import Any
from uuid import uuid4

from tornado.web import Application, StaticFileHandler
from tornado.websocket import WebSocketHandler

from ...project.fingerprints import ASSETS
from ...project.problems import Problem

SOCKET_PATH = "/.lecture5"
NO_PAGE = (
    '<!doctype html><meta charset="utf-8"><title>lecture5</title>'
    '<p>这个地址还没有页面。 There is no page here yet. <a href="/">首页 Home</a></p>'
)


class Browsers:
    """The open pages, and what they should know."""

    def __init__(self) -> None:
        self.sockets: set[WebSocketHandler] = set()
        self.build = uuid4().hex
        self.errors: list[dict[str, object]] = []

    def tell(self, problems: list[Problem], pages: dict[str, str], *, reload: bool) -> None:
        """`pages` has each page's address, by its file."""
        self.errors = [
            {"text": str(it), "file": it.file, "line": it.line, "page": pages.get(it.file)}
            for it in sorted(set(problems))
            if it.is_error
        ]
        self.build = uuid4().hex if reload else self.build
        for socket in self.sockets:
            self.greet(socket)

    def greet(self, socket: WebSocketHandler) -> None:
        socket.write_message(json.dumps({"build": self.build, "errors": self.errors}))


class Socket(WebSocketHandler):
    def open(self, *_: str, **__: str) -> None:
        self.settings["browsers"].sockets.add(self)
        self.settings["browsers"].greet(self)

    def on_close(self) -> None:
        self.settings["browsers"].sockets.discard(self)


class Files(StaticFileHandler):
    async def get(self, path: str, include_body: bool = True) -> None:
        if path and not path.endswith((".html", "/")):
            await super().get(path, include_body)
            return
        self.path = self.parse_url_path(path if path.endswith(".html") else f"{path}index.html")
        page = self.validate_absolute_path(self.root, self.get_absolute_path(self.root, self.path))
        if page:
            self.send_page(Path(page).read_bytes())

    def send_page(self, html: bytes) -> None:
        script = (ASSETS / "preview.js").read_text(encoding="utf-8")
        tag = f'<script data-build="{self.settings["browsers"].build}">{script}</script>'
        self.set_header("Cache-Control", "no-store")
        self.finish(html + tag.encode())

    def write_error(self, status_code: int, **_: Any) -> None:
        self.send_page(NO_PAGE.encode())

    def compute_etag(self) -> None:
        """Tornado keeps a file's first tag for good, which would hide later builds."""

    def should_return_304(self) -> bool:
        return False

    def get_cache_time(self, path: str, *_: Any) -> int:
        is_versioned = "v" in self.request.arguments
        return 3600 if is_versioned or path.endswith(".woff2") else 0

    def set_extra_headers(self, path: str) -> None:
        if not self.get_cache_time(path):
            self.set_header("Cache-Control", "no-store")


def application(site: Path, browsers: Browsers) -> Application:
    app = Application(browsers=browsers, log_function=lambda _: None)
    routes: Any = [(SOCKET_PATH, Socket), ("/(.*)", Files, {"path": str(site)})]
    # By these names only, so that a page elsewhere cannot point a name of its own at the preview.
    app.add_handlers(r"(localhost|127\.0\.0\.1)", routes)
    return app
