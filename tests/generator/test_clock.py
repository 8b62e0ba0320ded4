"""A page that reads the clock is rebuilt every time, and no other is."""

from courses import cell, ran

CLOCK_READS = {
    "module_alias": "import time as clock\nprint(clock.strftime('%H'))",
    "function_alias": "from time import time as read\nread()",
    "bound_method": "from datetime import datetime\nf = datetime.now\nf()",
    "default_factory": """
        from dataclasses import dataclass, field
        from datetime import datetime
        @dataclass
        class Entry:
            created: datetime = field(default_factory=datetime.now)
        Entry()""",
    "compiled_caller": "import collections, time\ncollections.defaultdict(time.time_ns)[0]",
    "today": "from datetime import date\ndate.today()",
    "localtime": "import time\ntime.localtime()",
    "local_module": "import stamps\nstamps.read()",
    "numpy": "import numpy as np\nfor text in ('2020', 'NOW'.lower()):\n    np.datetime64(text)",
    "numpy_range": "import numpy as np\nnp.busday_count('2020-01-01', 'today')",
    "pandas_now": "import pandas as pd\npd.Timestamp.now()",
    "pandas_text": "import pandas as pd\npd.date_range(periods=2, end='today')",
    "library": "from email.utils import formatdate\nformatdate()",
    "sql": "import sqlite3\nsqlite3.connect(':memory:').execute('select current_date').fetchone()",
    "magic": "import time\n%time time.ctime()",
    "frame": """
        import time, ipywidgets
        ipywidgets.interact(lambda n=0: n == 2 and time.time(), n=(0, 3));""",
    "environment": "names = %env",
}
NO_CLOCK_READS = {
    "uncalled": """
        import datetime, pickle, time
        def read():
            return time.time()
        class Formatter:
            converter = time.gmtime
        print("now()", time.ctime(0), time.strftime("%Y", Formatter().converter(0)))
        assert pickle.loads(pickle.dumps(time.time)) is time.time
        datetime.datetime(2020, 1, 2)""",
    "libraries": """
        import io, logging, warnings
        import altair, plotly.express, scipy.stats, seaborn
        import matplotlib.pyplot as plt, numpy as np, pandas as pd
        from sklearn.linear_model import LogisticRegression
        logging.warning("message")
        warnings.warn("message")
        table = pd.DataFrame({"day": pd.to_datetime(["2020-01-02", "2020-03-04"]), "y": [1, 2]})
        table.to_excel(buffer := io.BytesIO())
        pd.read_excel(buffer)
        LogisticRegression().fit(table[["y"]], [0, 1])
        np.savez(io.BytesIO(), np.datetime64("2020-01-02"))
        seaborn.lineplot(table, x="day", y="y")
        for kind in ("svg", "pdf", "png"):
            plt.savefig(io.BytesIO(), format=kind)
        display(plotly.express.line(table, x="day", y="y"), altair.Chart(table).mark_point())
        %time total = sum(range(9))""",
}


def test_only_chapters_that_read_the_clock_run_again(course):
    sources = CLOCK_READS | NO_CLOCK_READS
    files = {f"{name}.md": "# A\n" + cell(source) for name, source in sources.items()}
    files["expression.md"] = "# A\n" + cell("import time") + "\n{eval}`time.time_ns()`"
    files["stamps.py"] = "from datetime import datetime as D\nread = lambda: D.now()"
    course.create(files).build()
    first_text = course.article("expression").text()
    assert ran(course.build()) == sorted(f"{name}.md" for name in (*CLOCK_READS, "expression"))
    assert course.article("expression").text() != first_text
    assert course.output("uncalled").endswith("datetime.datetime(2020, 1, 2, 0, 0)")


def test_the_today_substitution_is_current(course):
    files = {"role.md": "# A\n\n{sub-ref}`today`", "plain.md": "# A\n\ntoday"}
    course.create(files).build(SOURCE_DATE_EPOCH="0")
    assert "1970" in course.article("role").text()
    printed = course.build(SOURCE_DATE_EPOCH="1000000000")
    assert "2001" in course.article("role").text()
    assert "plain.md" not in printed
