"""An exception as a student should see it: their own line, the cause, and what to try."""

import ast
import re
import traceback
from difflib import get_close_matches
from typing import Any

from ....text import JOIN, Text
from .integers import IntegerOverflowError
from .limits import Local, module_obstacle
from .statements import MAGIC, statements_of

CELL_FILE = re.compile(r"<cell (\d+)>")
MAX_MESSAGE = 2_000
BLANK = re.compile(
    r"[=(,\[+*/-]\s*(\.\.\.|_{3,}|\?{2,})(?![\w'\"])|return \.\.\.|(?m:^[ \t]+\.\.\.)"
)
FULL_WIDTH = re.compile(r"invalid (non-printable )?character.*U\+(FF|30|201|00A0)")

INSTALLING = re.compile(r"(python3? -m )?(pip3?|conda|mamba|uv) +\w+ +\S")
INVALID = re.compile(r"invalid character '(.)'")
TYPED_AS = {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/", "²": "**2", "³": "**3"}
TYPED_AS |= {"≤": "<=", "≥": ">=", "≠": "!=", "√": "**0.5"}
MEANT = re.compile(r"Did you mean:? '([\w.]+)'")

CARET = Text(
    "Python 的乘方写作 **，比如 x**2。^ 是另一种运算（按位异或）。",
    "Python writes a power with **, as in x**2. The sign ^ is another operation (bitwise XOR).",
)
NO_INSTALLING = Text(
    "网页里不能安装包，也不用安装：NumPy、Bokeh 和 lecture5 都已经有了，直接 import 即可。",
    "No package can be installed in the page. NumPy, Bokeh and lecture5 are here: import them.",
)
FILL_IN = Text(
    "还有空没填：把 ... 换成你的代码。", "A blank is still there: replace ... with your code."
)
PUNCTUATION = Text(
    "代码里的逗号、括号、引号和空格要用英文（半角）的。",
    "Code needs plain ASCII commas, brackets, quotes and spaces.",
)
NO_MAGICS = Text(
    "网页里不能用 % 或 ! 开头的命令，也不能安装新的包。",
    "Commands that start with % or ! do not work in the page, and no package can be installed.",
)
NO_FILES = Text(
    "网页里的 Python 读不到你电脑上的文件。", "Python in the page cannot see your files."
)
NO_INPUT = Text(
    "网页里不能用 input()，请把数值直接写在代码里。",
    "input() does not work in the page. Put the value in the code.",
)
USE_INT64 = Text(
    "网页里 NumPy 的整数默认只有 32 位，放不下这个结果。创建数组时请写上 dtype=np.int64。",
    "In the page, NumPy’s default integer has 32 bits. Create the array with dtype=np.int64.",
)
INSTEAD = {
    "matplotlib": Text(
        "plot() 也要用到它，画图请改用 explore() 或 Bokeh。",
        "plot() needs it too, so draw with explore() or Bokeh. ",
    ),
    "scipy": Text(
        "lecture5 的分布同样有 pdf、cdf、ppf 等方法。",
        "lecture5’s distributions have pdf, cdf, ppf and the like. ",
    ),
}
FROM_LIBRARY = {"cycler": "matplotlib", "fontTools": "matplotlib"}


class NoInput(OSError):
    pass


def describe(error: BaseException, sources: dict[int, str], cells: list[int]) -> dict[str, Any]:
    """`cells` are those that the line may be in, the most wanted first."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    ours = [(int(found[1]), n or 1) for file, n in places if (found := CELL_FILE.fullmatch(file))]
    cell, line = next(
        (place for wanted in cells for place in reversed(ours) if place[0] == wanted), (cells[0], 0)
    )
    code = "".join(sources[cell].split("\n")[line - 1 : line]).strip()
    advice = _advice(error, code)
    return {
        "kind": "error",
        "cell": cell,
        "line": line,
        "code": code[:MAX_MESSAGE],
        "message": _message(error)[:MAX_MESSAGE],
        "advice": [advice.zh, advice.en] if advice else None,
    }


def describe_check(error: BaseException, answer: str) -> list[str] | None:
    """In both languages, why a check failed, if there is a better way to say it than Python's."""
    if BLANK.search(re.sub(r"#.*", "", answer)):
        words = FILL_IN
    elif isinstance(error, AssertionError):
        chinese, _, english = str(error)[:MAX_MESSAGE].partition(JOIN)
        words = Text(chinese, english or chinese)
    elif isinstance(error, NameError) and error.name:
        words = Text(
            f"检查要用到 {error.name}，但你的代码没有定义它。",
            f"The checks look for {error.name}, which your code does not define.",
        )
    else:
        return None
    return [words.zh, words.en]


def _message(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    # With the traceback, Python can suggest the name that was meant.
    summary = traceback.TracebackException.from_exception(error, limit=0)
    text = "".join(summary.format_exception_only()).strip()
    if isinstance(error, ModuleNotFoundError):
        # Pyodide adds notes on installing packages, which would not work here.
        text = text.partition("\n")[0]
    return re.sub(rf"^[\w.]+\.(?={type(error).__name__}\b)", "", text)


def _advice(error: BaseException, code: str) -> Text | None:
    if isinstance(error, ModuleNotFoundError) and error.name:
        name = module_obstacle(error.name, Local()) or error.name
        name = FROM_LIBRARY.get(name, name)
        instead = INSTEAD.get(name, Text("", ""))
        return Text(
            f"网页里的 Python 有 NumPy、Bokeh 和 lecture5，但没有 {name}。{instead.zh}"
            "要用别的包，请在页面底部下载笔记本。",
            f"Python in the page has NumPy, Bokeh and lecture5, but not {name}. {instead.en}"
            "For other packages, download the notebook at the foot of the page.",
        )
    sign = INVALID.search(error.msg) if isinstance(error, SyntaxError) else None
    if sign and (plain := TYPED_AS.get(sign[1])):
        return Text(
            f"Python 不认识“{sign[1]}”，请用英文键盘输入 {plain}",
            f"Python does not read “{sign[1]}”. In its place, type {plain}",
        )
    if isinstance(error, SyntaxError) and INSTALLING.match(code):
        return NO_INSTALLING
    if isinstance(error, SyntaxError) and FULL_WIDTH.search(error.msg):
        return PUNCTUATION
    if isinstance(error, SyntaxError | NameError) and MAGIC.match(code):
        return NO_MAGICS
    if isinstance(error, IntegerOverflowError):
        return USE_INT64
    if isinstance(error, FileNotFoundError | NoInput):
        return NO_INPUT if isinstance(error, NoInput) else NO_FILES
    is_about_blank = "ellipsis" in str(error).lower() or BLANK.search(code)
    return FILL_IN if is_about_blank else _misspelling(error)


def _misspelling(error: BaseException) -> Text | None:
    if not isinstance(error, NameError | AttributeError | ImportError | TypeError):
        return None
    if meant := MEANT.findall(_message(error)) or _names_like(error):
        return Text(
            f"可能是拼错了。你想写的是 {meant[0]} 吗？",
            f"That may be misspelt. Did you mean {meant[0]}?",
        )
    if isinstance(error, NameError) and error.name:
        return Text(
            f"还没有叫 {error.name} 的东西。请检查拼写和大小写，或者先定义、导入它。",
            f"Nothing is called {error.name} yet. Check the spelling and capitals, "
            "or first define or import it.",
        )
    return None


def _names_like(error: BaseException) -> list[str]:
    """Python itself suggests nothing for two swapped letters in a short name."""
    if isinstance(error, AttributeError):
        return get_close_matches(error.name or "", dir(error.obj), cutoff=0.75)
    if isinstance(error, NameError) and error.__traceback__:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        known = {*frame.f_globals, *frame.f_builtins} - {error.name}
        return get_close_matches(error.name or "", sorted(known), cutoff=0.75)
    return []


def has_new_caret(code: str, original: str) -> bool:
    """`15^2` is no error, but 13. An author who uses the sign means it."""

    def has_caret(source: str) -> bool:
        trees = (each.node for each in statements_of(source) if each.node)
        return any(isinstance(node, ast.BitXor) for tree in trees for node in ast.walk(tree))

    return "^" in code and has_caret(code) and not has_caret(original)
