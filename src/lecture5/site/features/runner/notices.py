"""The licence notices of the Python that runs in the page."""

from importlib.metadata import distribution

from ...project.notices import Notice, of_bundled, of_installed, of_wheel
from ...project.problems import CourseError
from ...project.settings import CONFIG
from ...runtime.browser.limits import BOKEH_MODULES, HELPER_MODULES, TABLE_MODULES
from .packs import distribution_of
from .pages import FETCH_ADVICE
from .registries import PYODIDE, WHEELS, FetchError, kept_wheel

PYODIDE_NOTICE = """\
Pyodide is under the Mozilla Public License, version 2.0: https://mozilla.org/MPL/2.0/
Its source code is at the address above, under that licence."""
CPYTHON_NOTICE = """\
Copyright (c) 2001 Python Software Foundation. All rights reserved.

This is Pyodide's build of CPython, whose changes are the patches in Pyodide's source. It is packed
anew for this site, and may lack parts of the standard library. The notices of the software that
CPython incorporates are at https://docs.python.org/3/license.html"""


def runtime_notices() -> list[Notice]:
    try:
        wheels = [of_wheel(kept_wheel(pin)) for pin in WHEELS]
    except FetchError as error:
        raise CourseError(CONFIG, 0, f"{error}\n{FETCH_ADVICE}") from None
    modules = (*HELPER_MODULES, *BOKEH_MODULES, *TABLE_MODULES)
    pyodide = f"https://github.com/pyodide/pyodide/tree/{PYODIDE.version}"
    # Pyodide ships no licence text, and each kind of Python keeps its own in another place.
    # This package has CPython's, word for word.
    cpython = f"{CPYTHON_NOTICE}\n\n{of_installed(distribution('typing-extensions')).text}"
    return [
        Notice("Pyodide", "MPL-2.0", pyodide, PYODIDE_NOTICE),
        Notice("CPython", "Python-2.0", "https://github.com/python/cpython", cpython),
        *of_bundled("pyodide.asm.wasm"),
        *wheels,
        *(of_installed(distribution_of(it)) for it in modules),
    ]
