"""What the browser's Python has and lacks."""

import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from .statements import IPYTHON

# Bokeh and what only it imports, which are downloaded only for a cell that draws.
BOKEH_MODULES = ("bokeh", "narwhals", "yaml")
# What `read_table` imports, which is downloaded when it first does.
TABLE_MODULES = ("et_xmlfile", "openpyxl", "webencodings", "xlrd")
# Large parts of the standard library and of NumPy that neither lecture5 nor Bokeh imports.
RARE_MODULES = (
    *("_pydatetime", "_pyio", "_pyrepl", "argparse", "bdb", "cmd", "compileall", "configparser"),
    *("doctest", "ftplib", "http", "imaplib", "mailbox", "modulefinder", "multiprocessing"),
    *("numpy.conftest", "numpy.fft", "numpy.testing", "optparse", "pdb", "pickletools"),
    *("plistlib", "poplib", "profile", "pstats", "pydoc", "smtplib", "socketserver", "tarfile"),
    *("tomllib", "trace", "unittest", "wave", "wsgiref", "xmlrpc"),
)
# The packs that the first Run does without.
EXTRA_PACKS = {
    "bokeh": BOKEH_MODULES,
    "tables": TABLE_MODULES,
    "mpmath": ("mpmath",),
    "rare": RARE_MODULES,
}
# What lecture5 itself imports, besides NumPy.
HELPER_MODULES = ("jinja2", "markupsafe", "cloudpickle")
DRAWING = re.compile(r"(bokeh|lecture5(\.plots)?\.explore)\b")
PRESENT = {"lecture5", "mpmath", "numpy", *BOKEH_MODULES, *HELPER_MODULES, *sys.stdlib_module_names}

MAGICS, FILES, SOLUTION = "<magics>", "<files>", "<solution>"
# The build's Python, which is a release ahead of Pyodide's, and the modules that came with it.
NEWER, NEWER_MODULES = "Python 3.15", re.compile(r"(profiling|math\.integer)\b")
NEWER_NAMES = re.compile(
    r"(frozendict|sentinel|ImportCycleError|binascii\.\w+_(ascii85|base32|base85)"
    r"|calendar\.standalone_month_\w+|importlib\.metadata\.MetadataNotFound"
    r"|math\.(fmax|fmin|integer|isnormal|issubnormal|signbit)|re\.prefixmatch|shelve\.ShelveError"
    r"|site\.StartupState|sys\.(abi_info|lazy_modules|[gs]et_lazy_imports\w*)"
    r"|types\.(FrameLocalsProxyType|LazyImportType)|typing\.(disjoint_base|NoExtraItems|TypeForm)"
    r"|unicodedata\.(block|extended_pictographic|\w+_break|isxid\w+|iter_graphemes)"
    r"|xml\.is_valid_\w+|zlib\.\w+_combine)\b"
)
# Modules that need threads, processes, sockets or a screen, and some that packing leaves out.
ABSENT = re.compile(
    r"(asyncio|concurrent|curses|dbm|ensurepip|fcntl|ftplib|grp|http|idlelib|imaplib|mmap"
    r"|multiprocessing|poplib|pwd|readline|resource|smtplib|socket|socketserver|ssl|subprocess"
    r"|syslog|termios|threading|tkinter|turtle|urllib\.request|venv|webbrowser|winreg|xmlrpc"
    r"|bokeh\.(client|command|sampledata|server|sphinxext)|numpy\.f2py|lecture5\.site)\b"
)
# Functions of modules that are present, and what each would need.
UNUSABLE = {
    re.compile(r"lecture5\.(plots\.)?(plot|canvas|figure|fonts|stills)\b"): "matplotlib",
    re.compile(rf"{IPYTHON}$"): MAGICS,
    NEWER_NAMES: NEWER,
    re.compile(r"input$|breakpoint$|getpass\.\w+|os\.(system|popen|fork|exec\w+|spawn\w+)$"): "",
    re.compile(r"(hashlib\.(pbkdf2_hmac|scrypt)|time\.(thread_time\w*|tzset))$"): "",
    re.compile(r"(os\.(sched_\w+|getrandom)|signal\.(alarm|setitimer))$"): "",
    re.compile(r"bokeh\.[\w.]*(export_png|export_svgs?|push_notebook)$"): "",
}
# Methods of Bokeh's figures, and new ones of built-in types. The text does not show the receiver.
UNUSABLE_METHODS = {"add_tile": "xyzservices", "contour": "contourpy"}
UNUSABLE_METHODS |= dict.fromkeys(("prefixmatch", "take_bytes", "gi_state"), NEWER)
TOUCHES_FILES = re.compile(
    r"(.*\.)?(open|loadtxt|genfromtxt|fromfile|memmap|read_text|read_bytes|iterdir|[ir]?glob"
    r"|read_table|listdir|scandir|walk|chdir|ZipFile)$"
    r"|numpy\.load$|sqlite3\.connect$|(shutil|shelve)\."
)


class Local(NamedTuple):
    """What a chapter took from the author's disk. None of it is published."""

    # The modules, and the strings in the code, that name such files.
    modules: tuple[str, ...] = ()
    strings: tuple[str, ...] = ()
    has_files: bool = False


def module_obstacle(module: str, local: Local) -> str:
    top = module.partition(".")[0]
    if top == IPYTHON:
        return MAGICS
    if top in local.modules or not top:
        return FILES
    if NEWER_MODULES.match(module) or ("." in module and NEWER_NAMES.match(module)):
        return NEWER
    if top not in PRESENT:
        return top
    return absent[0] if (absent := ABSENT.match(module)) else ""


def use_obstacle(full_names: Iterable[str], local: Local) -> str:
    """What is lacking for these uses, such as `lecture5.plot` or `numpy.loadtxt`, if anything."""
    for name in sorted(full_names):
        for pattern, lacking in UNUSABLE.items():
            if pattern.match(name):
                return lacking or f"{name}()"
        if "." in name and (lacking := UNUSABLE_METHODS.get(name.rpartition(".")[2], "")):
            return lacking
        if local.has_files and TOUCHES_FILES.match(name):
            return FILES
    return ""
