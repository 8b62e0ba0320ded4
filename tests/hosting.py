"""A plain static host that serves a site under a sub-path."""

from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

SUB_PATH = "/some/course/"


@contextmanager
def hosted(folder, port=0, status_of=lambda path: 200):
    """`status_of` may refuse a path, as a stricter host would."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def send_head(self):
            status = status_of(self.path.partition("?")[0])
            return super().send_head() if status == 200 else self.send_error(status)

        def translate_path(self, path):
            inside = path.removeprefix(SUB_PATH) if path.startswith(SUB_PATH) else "outside"
            return super().translate_path(inside)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()
