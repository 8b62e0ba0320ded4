"""Every page of the real book, in Chromium, under a sub-path and with other hosts blocked."""

import gzip
import re
from urllib.parse import unquote, urlsplit

import pytest
from courses import REPOSITORY
from hosting import SUB_PATH
from playwright.sync_api import expect
from runner.runner_pages import Cell

import lecture5

PAGES = sorted(path.stem for path in (REPOSITORY / "book").glob("*.md"))
CHINESE = re.compile(r".{0,20}[\u3400-\u9fff].{0,20}")
PAIR = ".l5-pair:not(.l5-slide-mark *)"
DESKTOP = {"viewport": {"width": 1366, "height": 800}, "has_touch": False}
# All that a reader sees or hears, but for the parts named by the selector.
WORDS = """(except) => {
  for (const each of document.querySelectorAll(except)) each.remove();
  const spoken = [...document.querySelectorAll("[alt], [aria-label], [title], [placeholder]")]
    .filter((each) => each.checkVisibility())
    .flatMap((each) => [each.alt, each.ariaLabel, each.title, each.placeholder]);
  return [document.title, document.body.innerText, ...spoken].join("\\n");
}"""
# The files that a page has asked for, with the fonts and lazy pictures that it is yet to.
FILES = """async () => {
  const pictures = [...document.images].filter((each) => each.checkVisibility());
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const asked = performance.getEntriesByType("resource").map((each) => each.name);
  return [location.href, ...asked, ...pictures.map((each) => each.src)];
}"""


def unfold(page):
    """Open every solution, and scroll to every plot until it is live."""
    page.evaluate("for (const each of document.querySelectorAll('details')) each.open = true")
    for explorer in page.locator(".l5-explorer").all():
        explorer.scroll_into_view_if_needed()
        expect(explorer).to_have_attribute("data-live", "", timeout=60_000)
    for menu in page.locator(".l5i-menu select").all():
        menu.scroll_into_view_if_needed()
        expect(menu).to_be_enabled()


def kilobytes(site, page):
    """What a host that gzips sends a reader who scrolls to the end of the page."""
    addresses = {urlsplit(each).path for each in page.evaluate(FILES) if each.startswith("http")}
    files = [site / unquote(each.removeprefix(SUB_PATH)) for each in addresses]
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1000


@pytest.mark.parametrize("name", PAGES)
def test_a_page_in_each_language_on_a_phone(book_site, visit, name):
    page = visit(book_site, f"book/{name}.html?lang=both")
    unfold(page)
    assert kilobytes(book_site, page) <= 600
    pair = page.locator(PAIR).first
    for mode, shown in [("both", (True, True)), ("zh", (True, False)), ("en", (False, True))]:
        page.tap(f"[data-choose={mode}]")
        assert tuple(pair.locator(f"> .l5-{each}").is_visible() for each in ("zh", "en")) == shown
        assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert (
        CHINESE.findall(
            page.evaluate(WORDS, ".l5-switch, #glossary table, dl:has(> [id='lecture5.Text'])")
        )
        == []
    )
    page.evaluate("document.documentElement.dataset.lang = 'both'")
    prose = page.evaluate(WORDS, "pre, code, dl.py")
    assert re.findall(r".{0,20}(?:\$|\*\*|:::|\\eval|NaN).{0,20}", prose) == []


def test_the_interface_is_wholly_chinese(book_site, visit):
    page = visit(book_site, "book/exercises.html?lang=zh")
    unfold(page)
    page.tap("#l5-menu-button")
    page.tap("#l5-search-button")
    content = ".l5-switch, .l5-pair, .l5-option, .math, pre, code, td"
    words = set(re.findall(r"[A-Za-z]{4,}", page.evaluate(WORDS, content)))
    assert words <= {*lecture5.__all__, "lecture", "ipynb", "Python", "Numerical"}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_accessible_in_light_and_dark(book_site, visit, name):
    page = visit(book_site, f"book/{name}.html?lang=both")
    unfold(page)
    page.add_script_tag(path=REPOSITORY / "node_modules/axe-core/axe.min.js")
    # A formula's glyphs are hidden from screen readers, inherit their colour, and are thousands.
    audit = (
        "rules => axe.run({ exclude: '.katex-html' }, { resultTypes: ['violations'], ...rules })"
    )
    findings = page.evaluate(audit, {})["violations"]
    page.tap("#l5-theme-button")
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
    findings += page.evaluate(audit, colours)["violations"]
    serious = [each for each in findings if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_without_javascript(book_site, visit, name):
    page = visit(book_site, f"book/{name}.html", java_script_enabled=False)
    expect(page.locator(f"{PAIR} > .l5-zh").first).to_be_visible()
    expect(page.locator(f"{PAIR} > .l5-en").first).to_be_visible()
    assert page.locator(".math").count() == page.locator(".math .katex").count()
    pictures = (
        "all => all.map(f => [...f.querySelectorAll('img')].filter(i => i.checkVisibility()))"
    )
    shown = f"all => ({pictures})(all).map(([i]) => i?.naturalWidth > 0 && i.alt.length > 10)"
    assert all(page.locator(".l5-figure:not(details *)").evaluate_all(shown))
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.tap("#l5-menu-button")
    expect(page.locator("#l5-menu")).to_be_visible()


def test_the_front_door_keeps_the_language_and_the_menu_works(book_site, visit):
    page = visit(book_site, "?lang=en", locale="zh-CN")
    page.wait_for_url("**/book/index.html?lang=en")
    menu = page.locator("#l5-menu")
    expect(menu).to_be_hidden()
    page.tap("#l5-menu-button")
    page.touchscreen.tap(365, 400)
    expect(menu).to_be_hidden()
    page.tap("#l5-menu-button")
    menu.get_by_role("link", name="Exercises").tap()
    page.wait_for_url("**/book/exercises.html")
    expect(page.locator("html")).to_have_attribute("data-lang", "en")


@pytest.mark.parametrize(("locale", "language"), [("zh-TW", "zh"), ("de-DE", "en")])
def test_the_language_starts_from_the_browsers_and_is_remembered(
    book_site, visit, locale, language
):
    page = visit(book_site, "book/normal-proof.html", locale=locale, color_scheme="dark")
    html = page.locator("html")
    expect(html).to_have_attribute("data-lang", language)
    expect(html).to_have_attribute("data-theme", "dark")
    page.tap("[data-choose=both]")
    page.tap("#l5-theme-button")
    page.reload()
    expect(html).to_have_attribute("data-lang", "both")
    expect(html).to_have_attribute("data-theme", "light")


def test_switching_keeps_the_place_and_both_is_side_by_side(book_site, visit):
    page = visit(book_site, "book/gamma-poisson.html?lang=zh", **DESKTOP)
    heading = page.locator("h2").nth(4)
    heading.evaluate("heading => scrollBy(0, heading.getBoundingClientRect().top - 90)")
    for mode in ("en", "both"):
        page.click(f"[data-choose={mode}]")
        assert heading.bounding_box()["y"] == pytest.approx(90, abs=30)
    chinese, english = (each.bounding_box() for each in page.locator(f"{PAIR} > *").all()[:2])
    assert chinese["y"] == english["y"]
    assert chinese["x"] + chinese["width"] < english["x"]


@pytest.mark.parametrize(
    ("query", "language", "found"),
    [
        ("共轭先验", "zh", "共轭先验"),
        ("后验分布", "zh", "后验分布"),
        ("泊松分布的共轭先验", "zh", "泊松分布|共轭先验"),
        ("ＧＡＭＭＡ先验", "zh", "gamma"),
        ("updating", "en", "updat"),
        ("integrations", "en", "integra"),
    ],
)
def test_search(book_site, visit, query, language, found):
    page = visit(book_site, f"book/normal-proof.html?lang={language}")
    page.tap("#l5-search-button")
    page.keyboard.insert_text(query)
    hit = page.locator("#l5-search li a").first
    expect(hit).to_contain_text(re.compile(found, re.I))
    expect(hit.locator("mark")).not_to_be_empty()
    hit.tap()
    expect(page.locator("article .l5-found").first).to_have_text(re.compile(found, re.I))


@pytest.mark.parametrize(
    ("query", "language", "start", "passage"),
    [
        ("可信区间", "zh", "index", "这叫 95% 可信区间"),
        ("可信区间", "zh", "beta-binomial", "这叫 95% 可信区间"),
        ("可信区间", "en", "index", "credible interval"),
        ("伽玛", "zh", "index", "伽马分布"),
        ("共軛先驗", "zh", "index", "我们便称它是这个模型的共轭先验"),
        ("练习 7", "zh", "index", "读懂可信区间"),
        ("练习七", "zh", "index", "读懂可信区间"),
        ("第7题", "zh", "index", "读懂可信区间"),
        ("后验均值怎么算", "zh", "index", "后验均值是两次“调查”"),
        ("How do I compute the posterior mean?", "en", "index", "average of the two “polls”"),
        ("下一段等待的时长", "zh", "index", "Lomax 分布"),
    ],
)
def test_the_first_result_lands_on_its_passage(book_site, visit, query, language, start, passage):
    page = visit(book_site, f"book/{start}.html?lang={language}")
    page.tap("#l5-search-button")
    page.keyboard.insert_text(query)
    expect(page.locator("#l5-search li").first).to_be_visible()
    assert "已完成" not in page.inner_text("#l5-search")
    page.locator("#l5-search li a").first.tap()
    found = page.locator("article .l5-found").first
    found.wait_for()
    expect(found).to_be_in_viewport()
    assert passage in found.evaluate("(it) => it.closest('p, h2').innerText")
    assert "mark=" not in page.url


@pytest.mark.parametrize(
    ("ending", "is_warned"),
    [("", False), ("。", False), ("#explorer-golds。", False), ("#explor", False), (-20, True)],
)
def test_a_mangled_link_leads_to_its_explorer(book_site, visit, ending, is_warned):
    page = visit(book_site, "book/gamma-poisson.html?lang=en#explorer-golds")
    page.locator("#explorer-golds[data-live] [data-control=prior_shape] [type=text]").fill("10")
    page.locator("#explorer-golds [data-action=link]").tap()
    link = page.input_value("#explorer-golds .l5x-link input").partition("#")[0]
    page.goto("about:blank")
    page.goto(link[:ending] if is_warned else link + ending)
    explorer = page.locator("#explorer-golds[data-live]")
    expect(explorer.locator(".l5x-stage")).to_be_in_viewport(ratio=1, timeout=60_000)
    expect(explorer).to_contain_text("Gamma(78, 6)" if is_warned else "Gamma(64, 6)")
    if is_warned:
        expect(explorer.locator("[data-warning]")).to_be_in_viewport(ratio=1)


SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary, input, textarea")]
  .filter((it) => it.checkVisibility() && !it.matches(".l5-skip, .l5-shade"))
  .filter((it) => getComputedStyle(it).display !== "inline")
  .filter((it) => {
    const { width, height } = (it.closest(".l5-choice label") ?? it).getBoundingClientRect();
    return Math.min(width, height) < 44;
  })
  .map((it) => it.outerHTML.slice(0, 99))"""


@pytest.mark.parametrize("name", ["more-families", "exercises"])
def test_on_a_small_phone_targets_are_large_and_the_plot_stays_by_its_controls(
    book_site, visit, name
):
    page = visit(book_site, f"book/{name}.html?lang=both", viewport={"width": 360, "height": 640})
    unfold(page)
    assert page.evaluate(SMALL_TARGETS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for explorer in page.locator(".l5-explorer").all():
        last = explorer.locator(".l5x-track:visible").last
        last.evaluate("(it) => it.scrollIntoView({ block: 'end' })")
        plot, control = explorer.locator(".l5x-stage").bounding_box(), last.bounding_box()
        assert 51 < plot["y"] < plot["y"] + plot["height"] < control["y"]
    page.focus("#l5-menu-button")
    page.keyboard.press("Space")
    page.wait_for_selector("#l5-offline button")
    assert page.evaluate(SMALL_TARGETS) == []


def test_going_back_to_an_address_with_a_language_keeps_a_later_choice(book_site, visit):
    page = visit(book_site, "book/normal-proof.html?lang=zh")
    page.tap("a[rel=next]")
    page.wait_for_url("**/limits.html")
    page.tap("[data-choose=en]")
    page.go_back()
    page.wait_for_url("**/normal-proof.html?lang=en")
    page.go_forward()
    expect(page.locator("html")).to_have_attribute("data-lang", "en")


def test_a_whole_number_is_asked_for_and_a_check_follows_the_readers_prior(book_site, visit):
    page = visit(book_site, "book/normal-normal.html?lang=en")
    box = page.locator(".l5-exercise", has_text="Give a whole number")
    for typed, verdict in (("25.3", "is a whole number"), ("25", "That's right")):
        box.locator("input").fill(typed)
        page.keyboard.press("Enter")
        expect(box.locator(".l5-feedback")).to_contain_text(verdict)
    page = visit(book_site, "book/more-families.html?lang=en")
    bars = [
        page.locator(".cell", has_text=it).locator(".l5-run") for it in ("drugs = ", "chance = ...")
    ]
    prior, blanks = (Cell(page, bar.get_attribute("data-cell")) for bar in bars)
    prior.write(re.sub(r"b=1\b", "b=9", prior.box.locator("pre").first.inner_text()))
    blanks.write("chance = drugs.posterior.variance.sf(1.5**2)\ndrugs.prior.b").run()
    assert blanks.output.inner_text().strip() == "9.0"


def test_paper_has_every_figure_and_fold_though_the_reader_never_scrolled(book_site, visit):
    seen = """addEventListener("load", () => addEventListener("beforeprint", () => {
      const images = [...document.querySelectorAll(".l5-en > .l5-light")];
      window.blank = images.map((it) => !(it.complete || it.src.startsWith("data:")));
      window.folded = document.querySelectorAll("details.admonition:not([open])").length;
    }))"""
    page = visit(book_site, "book/gamma-poisson.html?lang=en", seen, color_scheme="dark")
    page.pdf()
    blank = page.evaluate("blank")
    assert len(blank) > 5
    assert not any(blank)
    page = visit(book_site, "book/reference.html?lang=zh", seen)
    page.pdf()
    assert page.evaluate("folded") == 0 < page.locator("details.admonition:not([open])").count()


def test_a_search_for_markup_finds_nothing_and_stays_text(book_site, visit):
    page = visit(book_site, "book/normal-proof.html?lang=en")
    page.keyboard.press("/")
    page.keyboard.insert_text("<img src=zzzq> (*")
    expect(page.locator("#l5-search p")).to_contain_text("Nothing found")


def test_a_print_out_has_stills_and_no_controls(book_site, visit):
    page = visit(book_site, "book/beta-binomial.html?lang=en", color_scheme="dark", **DESKTOP)
    unfold(page)
    page.emulate_media(media="print")
    assert page.locator("button:visible, input[type=range]:visible, nav:visible").count() == 0
    assert page.locator(".l5-explorer img.l5-light:visible").count() > 0
    assert page.locator("img.l5-dark:visible").count() == 0
    printed = page.locator(".l5-explorer").first.inner_text()
    assert "Beta(75, 75)" in printed
    assert "numerical" not in printed
