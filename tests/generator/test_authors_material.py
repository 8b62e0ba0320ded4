"""Chapters as teachers already have them, in one course that must build with no warning."""

import base64
import io
import json
import re

import nbformat
import pytest
from courses import REPOSITORY, Course, cell, files_of
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'
LONG = " ".join(rf"f(y_{i} \mid \theta)" for i in range(9))
# Source, then the number of display and inline formulas in it.
TEX_HABITS = {
    "after-text": ("均值是：  \n$$  \nm = a  \n$$  \n其中$a$与$b$是正数。", 1, 2),
    "closed-mid-line": ("$$\nm = a\n$$其中 $a > 0$", 1, 1),
    "like-a-list": ("于是$$\nx\n- y\n\n+ z\n=\n0\n$$", 1, 0),
    "in-a-list": ("1. 第一步\n   $$\n   a\n   - b\n   $$\n2. 第二步 $c$", 1, 1),
    "in-a-quote": ("> 记住\n> $$\n> a\n> $$", 1, 0),
    "bare": ("推导：\n\\begin{align}\na &= b \\\\\n&= c\n\\end{align}", 1, 0),
    "eqnarray": ("$$\\begin{eqnarray} a &=& b \\\\ c &=& d \\end{eqnarray}$$", 1, 0),
    "align-inline": ("$\\begin{align} a &= b \\end{align}$ 和 $x \\tag{1}$", 2, 0),
    "brackets": ("设 \\(a\\) 满足\n\\[\na + b\n\\]\n见 \\[1\\]。", 1, 1),
    "macros": ("$\\newcommand{\\R}{\\mathbf{R}}\\DeclareMathOperator{\\V}{V}$ $\\V(\\R)$", 0, 2),
    "text": ("$$\\text{prior_mean 占 5%} \\mbox{ 先验 }$$", 1, 0),
    "label": ("\\begin{equation} a \\label{eq:one} \\end{equation}\n\n见 $\\eqref{eq:one}$", 1, 0),
    "html": ("<center>\n$a<b$ 和 $$c$$\n</center>", 1, 1),
    "bars": (
        "| 式 | 名 |\n|---|---|\n| $\\text{P}(A|B)$ $|x|$ $ a|b $ $\\text{a|b}$ | 条件 |",
        0,
        4,
    ),
    "rows": ("\\begin{align} a \\label{r1} \\\\ b \\label{r2} \\end{align}\n\n$\\eqref{r2}$", 1, 0),
    "plain": ("$$\\cases{a & b \\cr c & d}$$ \\[ a + b \\] 抛$0.5$1次 $95% \\times \\NN$", 2, 2),
    "table": ("| 式 | 名 |\n|---|---|\n| $p(a|b)$ | 条件 |", 0, 1),
}


def notebook():
    png = io.BytesIO()
    Image.new("RGB", (3, 3)).save(png, "png")
    saved = new_code_cell("print('total', 2 + 3)")
    saved.outputs = [new_output("stream", name="stdout", text="total 999\n")]
    pasted = new_markdown_cell("![贴图](attachment:image.png)")
    pasted.attachments = {"image.png": {"image/png": base64.b64encode(png.getvalue()).decode()}}
    kernel = {"name": "conda-env-pymc", "display_name": "pymc", "language": "python"}
    cells = [new_markdown_cell("## 第二讲"), saved, pasted]
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


PAGES = {
    "index.md": "# 首页\n\n"
    "[第一讲](<第 1 讲.md#模型检查>) [数据](数据/counts.csv) [笔记](nb.ipynb)",
    "第 1 讲.md": "\ufeff# 甲\r\n\r\n[往下](#模型检查)\r\n\r\n"
    "## Beta 分布\r\n\r\n## Beta 函数\r\n\r\n"
    "# 模型检查\r\n\r\n## 细节\r\n" + cell("print(1 + 1)").replace("\n", "\r\n"),
    "nb.ipynb": notebook(),
    "folds.md": "# 折叠\n\n:::{toggle}\n甲\n:::\n:::{tip}\n:class: dropdown\n乙\n:::\n"
    ":::{margin} 边栏\n丙\n:::\n::::{tab-set}\n:::{tab-item} 丁" + cell("6 * 7") + ":::\n::::",
    "lists.md": "# 列表\n\n- 甲。\n- 乙。\n\n丙，\n丁。\n" + cell("1"),
    "punctuation.md": "# 标点\n\n后验均值是 $m = a + b + c + d + e + f + g + h + i$。完",
    "sections.md": "---\ntitle: 第三讲\n---\n## 甲\n\n有 95\n\\% 的把握\n\n## 乙",
    "rule.md": "---\n\n# 横线之后\n\n---\n",
    "html.md": '<h1 align="center">标题</h1>\n\n[跳](#sec)\n\n<a id="sec"></a>\n\n## 甲\n\n'
    '<a href="第 1 讲.html#Beta-分布">去</a>\n\n'
    '<!-- 答案 -->\n\n<div style="background:#f0f8ff; width:800px">浅底</div>',
    "backends.md": "# 后端\n"
    + cell("import matplotlib\nmatplotlib.use('Agg')\nimport matplotlib.pyplot as plt")
    + cell("plt.plot([0, 1])\nplt.show()")
    + cell("%matplotlib notebook\nplt.figure().text(0, 0, 'alone');")
    + cell("plt.style.use('default')\nplt.title('参数 $x$')\nplt.savefig('saved.svg')\nplt.show()")
    + cell("""
        from bokeh.plotting import figure, output_file, reset_output, show
        reset_output(); output_file("plot.html")
        p = figure(); p.line([0], [0]); show(p)
    """),
    "untitled.md": "价格从 $5 到 $10。",
    "chinese.md": "# 中文\n\n**注意：**先画图。叫作**“区间”**的。"
    "用**贝塔(Beta)**描述。参数**$a$**未知。\n\n"
    "第一行，\n第二行\n**加粗**\nand\nEnglish\n\n"
    "见https://example.invalid/a，和 https://example.invalid/b获取。运行 model.py 。"
    "另见 https://example.invalid/wiki/共轭先验。",
    "images.md": '# 图\n\n<center><img src="图 片/点.svg" width="80"></center>\n\n'
    "![点](<图 片/点.svg>)",
    "wide.md": f"# 宽\n\n$\\overbrace{{{LONG}}}$\n\n"
    f"```{{note}}\n$$\\frac{{{LONG}}}{{2}} \\tag{{7}}$$\n```",
    "figures.md": "# 图\n"
    + cell(r"""
        import matplotlib.pyplot as plt
        plt.rcParams["font.sans-serif"] = ["Heiti TC"]
        plt.plot([0, 1], label="先验")
        plt.xlabel(r"参数 $\theta$"); plt.legend(); plt.tight_layout()
    """)
    + cell("%matplotlib inline\nfigure, _ = plt.subplots(1, 3, figsize=(15, 5))"),
    "bokeh.md": "# Bokeh\n"
    + cell("from bokeh.plotting import figure, show\np = figure()\np.line([0, 1], [0, 1])\np")
    + cell("from bokeh.io import output_notebook\noutput_notebook('inline')", "remove-cell")
    + cell(
        """
        from bokeh.layouts import column
        from bokeh.models import CustomJS, Slider
        slider = Slider(start=0, end=2, value=1, title="</script>")
        slider.js_on_change("value", CustomJS(code="window.moved = cb_obj.value"))
        show(column(slider, p))
    """,
        "hide-input",
    ),
    "layouts.md": "# Layouts\n"
    + cell("""
        from bokeh.layouts import gridplot, row
        from bokeh.models import TabPanel, Tabs
        from bokeh.plotting import figure, show
        def plots():
            return [figure(height=150), figure(height=150)]
        show([row(plots()), gridplot([plots()]), Tabs(tabs=[TabPanel(child=plots()[0])])])
    """),
    "rich.md": "# Rich\n"
    + cell("""
        import warnings, pandas
        from IPython.display import Latex, Markdown
        from myst_nb import glue
        glue("answer", 42, display=False)
        warnings.warn("careful")
        print(pandas.__file__, object())
        display(Markdown("**bold** $x$"), Latex("$$y$$"), Latex("$a$ and $b$"))
        pandas.DataFrame({"$z$": ["$1 {", "$2"]})
    """)
    + cell("heads = ...\nprint(heads / 10)", "exercise")
    + cell("import json\njson.loads('')", "raises-exception")
    + "\nGlued {glue:text}`answer`, and {eval}`7.07e-6`, {eval}`-1234.5:,.1f`, {eval}`'<b>'`.",
    **{f"tex/{name}.md": f"# {name}\n\n{source}\n" for name, (source, *_) in TEX_HABITS.items()},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("课 程")).create(PAGES)
    strays = {"NOTES.md": "# private", ".env": "private", "数据/grades.csv": "private"}
    config = {
        "logo": "图 片/点.svg",
        "copyright": 2027,
        "lecture5": {"run_in_page": False},
        "sphinx": {"config": {"mathjax3_config": {"tex": {"macros": {"NN": "N"}}}}},
    }
    course.write({"_config.yml": json.dumps(config)})
    course.write({"图 片/点.svg": DOT, "数据/counts.csv": "1\n"} | strays).build("--strict")
    return course


@pytest.mark.parametrize("name", TEX_HABITS)
def test_tex_as_notebooks_write_it(built, name):
    article = built.article(f"tex/{name}")
    counts = len(article.css(".l5-display .katex")), len(article.css(".l5-inline .katex"))
    assert counts == TEX_HABITS[name][1:]
    assert "$" not in article.text()


def test_bars_and_percent_signs_hide_nothing(built):
    for name in ("table", "bars"):
        assert built.article(f"tex/{name}").css("td")[-1].text() == "条件"
    assert built.article("tex/plain").css(".katex-html")[-1].text() == "95%×N"
    assert "95\n% 的把握" in built.article("sections").text()


def test_titles_anchors_and_comments_as_notebooks_have_them(built):
    sections, html = built.article("sections"), built.article("html")
    assert [each.text() for each in sections.css("h1, h2")] == ["第三讲", "甲", "乙"]
    assert [each.text() for each in html.css("h1, h2")] == ["标题", "甲"]
    assert "答案" not in html.html
    assert html.css("p > a")[-1].attrs["href"].endswith(".html#beta-分布")
    assert built.article("rule").css_first("h1").text() == "横线之后"


def test_figures_appear_whichever_backend_is_asked_for(built):
    article = built.article("backends")
    assert (len(article.css(".l5-plate")), len(article.css(".l5-bokeh"))) == (3, 1)
    saved = (built.root / "saved.svg").read_text(encoding="utf-8")
    assert "NotoSansSC" in saved
    assert "LastResort" not in saved


def test_the_logo_and_an_authors_colours_show_in_the_dark(built, visit):
    page = visit(built.site, "html.html", color_scheme="dark")
    assert page.locator(".l5-brand img").evaluate("image => image.naturalWidth") == 9
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    darkest, lightest = (
        Image.open(io.BytesIO(page.get_by_text("浅底").screenshot())).convert("L").getextrema()
    )
    assert lightest - darkest > 150


def test_prices_are_not_formulas_and_a_page_without_heading_gets_one(built):
    article = built.article("untitled")
    assert article.css_first("h1").text() == "untitled"
    assert article.css_first("p").text() == "价格从 $5 到 $10。"


def test_chinese_bold_wrapping_and_addresses(built):
    bold, wrapped, addresses = built.article("chinese").css("p")
    assert len(bold.css("strong")) == 4
    assert wrapped.text() == "第一行，第二行加粗\nand\nEnglish"
    paths = [link.text().removeprefix("https://example.invalid") for link in addresses.css("a")]
    assert paths == ["/a", "/b", "/wiki/共轭先验"]


def test_headings_take_ids_from_their_words_and_share_one_title(built):
    article = built.article("第 1 讲")
    headings = [(each.tag, each.parent.id) for each in article.css("h1, h2, h3")]
    assert headings == [
        ("h1", "甲"),
        ("h2", "beta-分布"),
        ("h2", "beta-函数"),
        ("h2", "模型检查"),
        ("h3", "细节"),
    ]
    assert built.output("第 1 讲") == "2"


def test_jupyter_books_folds_and_tabs(built):
    article = built.article("folds")
    summaries = [each.text() for each in article.css("details > summary")]
    assert summaries == ["展开 Show", "小技巧 Tip"]
    assert article.css_first("div.admonition").text().split() == ["边栏", "丙"]
    assert article.css_first(".sd-tab-content .cell_output").text().strip() == "42"


def test_a_download_keeps_lists_and_paragraphs_apart(built):
    [prose, code] = nbformat.read(next(built.site.glob("_files/*/lists.ipynb")), 4).cells
    assert prose.source == "# 列表\n\n- 甲。\n- 乙。\n\n丙，丁。"
    assert code.source == "1"


def test_a_notebook_is_run_whatever_it_saved(built):
    assert built.output("nb") == "total 5"
    assert built.article("nb").css_first("h1").text() == "第二讲"


def test_rich_output_and_numbers_in_prose(built):
    article = built.article("rich")
    assert len(article.css(".cell_output .katex")) == 5
    assert article.css_first(".cell_output table.dataframe")
    assert "heads / 10" in article.text()
    assert "JSONDecodeError: Expecting value" in article.text()
    assert article.css("p")[-1].text() == "Glued 42, and 7.07\xa0×\xa010⁻⁶, −1,234.5, <b>."


def test_nothing_of_the_machine_or_the_repository_is_published(built):
    for name, content in files_of(built.site).items():
        for secret in (str(built.root), str(REPOSITORY), "ipykernel_", "total 999"):
            assert secret.encode() not in content, (name, secret)
        assert content not in (b"private", b"# private"), name
    assert not list(built.site.rglob("NOTES*"))


def test_chinese_labels_are_drawn_from_our_font(built):
    article = built.article("figures")
    assert not article.css(".stderr")
    svg = (built.site / article.css_first("img").attrs["src"]).read_text(encoding="utf-8")
    assert len(set(re.findall(r'id="(NotoSansSC[^"]+)"', svg))) >= len("先验参数")
    assert "LastResort" not in svg


def test_links_reach_files_with_chinese_and_spaces(built, visit):
    page = visit(built.site, "index.html")
    assert page.request.get(page.get_by_text("数据").evaluate("e => e.closest('a').href")).ok
    page.click("article a:has-text('第一讲')")
    page.wait_for_selector("#模型检查:target")


@pytest.mark.parametrize("name", ["images", "nb", "figures"])
def test_images_load(built, visit, name):
    page = visit(built.site, f"{name}.html")
    images = page.locator("article img").all()
    assert images
    for image in images:
        image.scroll_into_view_if_needed()
        assert image.evaluate("async image => (await image.decode(), image.naturalWidth)") > 0


def test_what_is_wide_scrolls_inside_the_page(built, visit):
    reach = "box => { box.scrollLeft = 9999; return box.scrollLeft }"
    page = visit(built.site, "wide.html")
    assert page.locator(".l5-wide[tabindex]").evaluate(reach) > 0
    assert page.locator(".l5-display[tabindex]").evaluate(reach) > 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page = visit(built.site, "figures.html")
    assert page.locator(".l5-plate").last.evaluate(reach) > 300
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_punctuation_stays_on_its_formulas_line(built, visit):
    strays = visit(built.site, "punctuation.html").evaluate("""() => {
      const paragraph = document.querySelector("article p"), stop = document.createRange();
      stop.selectNode(paragraph.querySelector(".math").nextSibling);
      return Array.from({ length: 200 }, (_, index) => 140 + index).filter((width) => {
        paragraph.style.width = `${width}px`;
        const { left, right } = stop.getBoundingClientRect();
        return left < 20 || right > 17 + width;
      });
    }""")
    assert strays == []


def test_bokeh_layouts_fit_a_phone(built, visit):
    page = visit(built.site, "layouts.html")
    page.wait_for_function("document.querySelectorAll('.l5-bokeh[data-live]').length === 3")
    page.wait_for_function(
        "[...document.querySelectorAll('.l5-bokeh')].every((box) => box.scrollWidth <= 343)"
    )
    widths = page.locator(".bk-Figure").evaluate_all("all => all.map((plot) => plot.offsetWidth)")
    assert widths == pytest.approx([343, 343, 171, 171, 343], abs=5)


def test_bokeh_plots_fit_a_phone_and_their_sliders_work(built, visit):
    assert (built.site / "bokeh.html").stat().st_size < 60_000
    page = visit(built.site, "bokeh.html")
    for plot in page.locator(".l5-bokeh").all():
        plot.scroll_into_view_if_needed()
        plot.locator("canvas").first.wait_for()
        assert plot.evaluate("box => box.scrollWidth") <= 343
    assert page.locator(".l5-bokeh").count() == 2
    page.locator(".noUi-handle").press("ArrowRight")
    page.wait_for_function("window.moved === 2")
