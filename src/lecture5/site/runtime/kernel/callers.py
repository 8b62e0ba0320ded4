"""Attribution of a call to the author's code or to a library, from the call stack."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import NamedTuple

from ...project.fingerprints import PACKAGE

LIBRARY_DIRECTORIES = tuple(
    f"{directory}{os.sep}"
    for directory in (
        *site.getsitepackages(),
        site.getusersitepackages(),
        # Another environment's packages, which a .pth file or PYTHONPATH adds.
        *(entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))),
        sysconfig.get_path("stdlib"),
        PACKAGE,
    )
)
SESSION_MODULE = f"{__package__}.session"


class AuthorCall(NamedTuple):
    # The innermost frame of the author's code.
    frame: FrameType
    # The library frames between it and the observed call, innermost first, without the observer's.
    library_frames: list[FrameType]

    @property
    def modules(self) -> list[str]:
        return [get_module_name(frame) for frame in self.library_frames]

    @property
    def packages(self) -> set[str]:
        return {module.partition(".")[0] for module in self.modules}


def get_module_name(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def iterate_frames() -> Iterator[FrameType]:
    """Yield the calling frames, innermost first, up to the kernel's event loop."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not (
        frame.f_code.co_name == "serve" and get_module_name(frame) == SESSION_MODULE
    ):
        yield frame
        frame = frame.f_back


def is_library_file(filename: str) -> bool:
    return filename.startswith((*LIBRARY_DIRECTORIES, "<frozen"))


def is_author_frame(frame: FrameType) -> bool:
    """Generated code, such as a dataclass's `__init__`, belongs to the module of its globals."""
    filename = frame.f_code.co_filename
    if filename.startswith("<") and not filename.startswith("<frozen"):
        filename = str(frame.f_globals.get("__file__"))
    return not is_library_file(filename)


def is_author_module(module: object) -> bool:
    if not issubclass(type(module), ModuleType):
        return False
    # Not `getattr`, which would load a lazy module.
    attributes = object.__getattribute__(module, "__dict__")
    if attributes.get("__name__") in ("__main__", "__mp_main__"):
        return module is sys.modules["__main__"]
    filename = attributes.get("__file__")
    return isinstance(filename, str) and not is_library_file(filename)


def find_author_call() -> AuthorCall | None:
    """Return None if no author's code is on the stack, or the caller is a library's import."""
    library_frames: list[FrameType] = []
    for frame in iterate_frames():
        if is_author_frame(frame):
            return AuthorCall(frame, library_frames)
        if frame.f_code.co_name == "<module>":
            return None
        if frame.f_globals.get("__package__") != __package__:
            library_frames.append(frame)
    return None


def is_library_loading() -> bool:
    return any(
        frame.f_code.co_name == "<module>" and not is_author_frame(frame)
        for frame in iterate_frames()
    )
