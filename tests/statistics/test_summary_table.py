"""The summary as text and as HTML."""

from selectolax.lexbor import LexborHTMLParser

from lecture5 import (
    Beta,
    BinomialLikelihood,
    Density,
    Gamma,
    Mixture,
    Normal,
    NormalInverseGamma,
    beta_binomial,
    datasets,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
    numerical_update,
)

SLEEP = normal_inverse_gamma(NormalInverseGamma(0, 1, 1, 1), datasets.SLEEP_DIFFERENCES)
HEIGHTS = normal_normal(Normal(165, 5), mean=168, n=10_000, sigma=5)


def cells(summary):
    return {row.label.en: (row.prior, row.posterior) for row in summary.rows}


def test_a_narrow_posterior_gets_more_decimals_than_its_prior():
    table = cells(HEIGHTS.summary(0.9))
    assert table["Mean"] == ("165.000", "167.99970")
    assert table["90% upper"] == ("173.224", "168.08194")


def test_values_that_are_missing_infinite_or_tiny():
    assert cells(beta_binomial(Beta(1, 1), [1]).summary())["Mode"] == ("—", "1.0000")
    assert cells(gamma_poisson(Gamma(0.001, 0.001)).summary())["SD"][0] == "31.62"
    assert cells(SLEEP.summary())["σ² Mean"] == ("∞", "1.7885")
    assert cells(gamma_poisson(Gamma(0.1, 1), [0]).summary())["95% lower"][0] == "5.79e-17"


def test_long_names_go_above_the_text_table():
    lines = str(SLEEP.summary()).splitlines()
    assert lines[:3] == [f"Prior:     {SLEEP.prior}", f"Posterior: {SLEEP.posterior}", ""]
    assert {len(line) for line in lines[3:]} == {35}


def test_the_html_has_both_languages_and_keeps_a_name_as_text():
    name = "<img src=x> & Co"
    update = numerical_update(Density(lambda p: p, (0, 1), name), BinomialLikelihood([1]))
    table = LexborHTMLParser(update.summary()._repr_html_()).css_first("table.l5-summary")
    assert [span.text() for span in table.css("thead span")] == [
        "先验",
        "Prior",
        "后验",
        "Posterior",
    ]
    assert table.css_first("td").text() == name


def test_it_fits_a_phone(browser):
    mixture = numerical_update(Mixture([Beta(2, 8), Beta(30, 10)]), BinomialLikelihood([1, 0]))
    page = browser.new_page(viewport={"width": 343, "height": 600})
    tables = "".join(update.summary()._repr_html_() for update in (SLEEP, HEIGHTS, mixture))
    style = "body { margin: 0; font: 15px sans-serif } td, th { padding: 6px }"
    page.set_content(f"<style>{style}</style>{tables}")
    width = page.evaluate("document.documentElement.scrollWidth")
    page.close()
    assert width == 343
