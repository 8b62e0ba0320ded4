"""What importing the package loads, and the same answers in a browser, where there is no SciPy."""

import json
import os
import subprocess
import sys
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statistics_cases import course_values

import lecture5
from lecture5 import _special, _special_numpy

# NumPy and the standard library have to load before the platform's name changes under them.
AS_IN_A_BROWSER = """
import json, sys, numpy, numpy.random
sys.platform = "emscripten"
sys.modules["scipy"] = sys.modules["mpmath"] = None
from statistics_cases import course_values
print(json.dumps(course_values()))
"""


def run(code):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-W", "error", "-c", code]
    return json.loads(subprocess.check_output(command, env=environment))


def test_the_course_values_are_the_same_without_scipy():
    expected = {name: value for name, (value, _) in course_values().items()}
    found = {name: value for name, (value, _) in run(AS_IN_A_BROWSER).items()}
    assert found == pytest.approx(expected, rel=1e-10, abs=0)


def test_importing_loads_no_heavy_library():
    loaded = run("import json, sys, lecture5; lecture5.Beta; print(json.dumps([*sys.modules]))")
    assert "scipy.special" in loaded
    assert not {"pandas", "scipy.stats", "matplotlib", "bokeh", "mpmath"} & set(loaded)
    assert "numpy.testing._private" not in loaded


def test_numpys_tools_still_load_when_they_are_used():
    use = "from numpy.testing import assert_equal; numpy.testing.assert_allclose(1, 1)"
    assert run(f"import numpy; from lecture5 import Beta; {use}; print(1)") == 1


def test_numpys_fortran_tools_still_load_when_used():
    code = "import json, lecture5, numpy.f2py; print(json.dumps(numpy.f2py.get_include()))"
    assert Path(run(code)).is_dir()


def test_every_exported_name_is_listed_and_a_misspelt_one_is_not_invented():
    assert set(lecture5.__all__) <= set(dir(lecture5))
    assert not hasattr(lecture5, "plots_")


shapes = st.floats(-1, 5.5).map(lambda exponent: 10**exponent) | st.integers(1, 1000).map(float)
tails = st.floats(-15, -0.31).map(lambda exponent: 10**exponent)


@pytest.mark.parametrize("name", ["betainc", "betaincc", "gammainc", "gammaincc"])
@given(shapes, shapes, tails)
def test_the_browsers_functions_agree_with_scipy(name, a, b, q):
    shape = (a, b) if name.startswith("beta") else (a,)
    x = getattr(_special, f"{name}inv")(*shape, q)
    assert getattr(_special_numpy, f"{name}inv")(*shape, q) == pytest.approx(x, rel=1e-10, abs=0)
    tail = getattr(_special, name)(*shape, x)
    assert getattr(_special_numpy, name)(*shape, x) == pytest.approx(tail, rel=1e-9, abs=0)


def exact_beta_tail(a, b, x):
    """The lower tail, as a series of positive terms (DLMF 8.17.8)."""
    a, b = mp.mpf(a), mp.mpf(b)
    series = mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**6)
    return x**a * (1 - x) ** b / a / mp.beta(a, b) * series


@pytest.mark.parametrize("functions", [_special, _special_numpy], ids=["scipy", "browser"])
@pytest.mark.parametrize(
    ("a", "b", "x"),
    [
        # Either side of a shape of 1, of the knee at 1 / b, of the peak and of a half.
        *((a, 40, x) for a in (1e-12, 0.999, 1) for x in (1e-200, 0.024, 0.025, 0.0251, 0.9)),
        *((0.3, b, x) for b in (1e-9, 0.14, 1, 2.5) for x in (0.07, 0.499, 0.5, 0.501, 0.999)),
        *((30, 70, x) for x in (1e-8, 0.2999, 0.3, 0.3001, 0.6, 0.999)),
        # Where 1 - x is too coarse for the mirror image, either side of a tail of 0.005.
        *((3.5, 1e7, x) for x in (1e-7, 1e-6, 1.1e-6, 3e-5)),
        # Where SciPy's x**a underflows, and then just before.
        (522975.3, 24.9, 0.99857),
        (1e6, 39.5, 0.99927),
        (1e6, 39.5, 0.99933),
        (24.9, 522975.3, 0.00143),
    ],
)
def test_beta_tails_keep_their_digits_where_the_method_changes(functions, a, b, x):
    with mp.workdps(60):
        lower = exact_beta_tail(a, b, mp.mpf(x))
        upper = 1 - lower if 1 - lower > 1e-30 else exact_beta_tail(b, a, 1 - mp.mpf(x))
    expected = pytest.approx([float(lower), float(upper)], rel=1e-12, abs=0)
    assert [functions.betainc(a, b, x), functions.betaincc(a, b, x)] == expected


@pytest.mark.parametrize("shape", [5e7, 1.3e8, 1e15])
@pytest.mark.parametrize("z", [-30, -2, 0, 0.5, 8])
def test_the_browsers_gamma_tails_at_huge_counts(shape, z):
    x = shape + z * shape**0.5
    with mp.workdps(40):
        a, start = mp.mpf(shape), mp.mpf(x)
        steps = [start + (1 if z > 0 else -1) * mp.sqrt(a) * t for t in (0, 0.5, 2, 12)]
        area = mp.quad(lambda t: mp.exp((a - 1) * mp.log(t / start) - (t - start)), steps)
        exact = float(abs(area) * mp.exp((a - 1) * mp.log(start) - start - mp.loggamma(a)))
    name = "gammaincc" if z > 0 else "gammainc"
    assert getattr(_special_numpy, name)(shape, x) == pytest.approx(exact, rel=1e-11, abs=0)
    assert getattr(_special_numpy, f"{name}inv")(shape, exact) == pytest.approx(x, rel=1e-14)


def test_the_browsers_functions_at_their_ends():
    ends, browser = np.array([0.0, 1.0]), _special_numpy
    for a in (0.01, 3.0):
        assert browser.betainc(a, 2, ends).tolist() == [0, 1]
        assert browser.betaincinv(a, 2, ends).tolist() == [0, 1]
        assert browser.gammaincc(a, [0, np.inf]).tolist() == [1, 0]
        assert browser.gammainccinv(a, ends).tolist() == [np.inf, 0]
    assert browser.gammaincinv(0.001, 0.025) == 0
    assert browser.betainc(1e-30, 1e-30, 1e-310) == pytest.approx(0.5, rel=1e-13)
    assert browser.betainc(2, 3, []).shape == (0,)


def test_a_summary_of_a_list_does_not_wait_for_masked_arrays_to_load():
    code = AS_IN_A_BROWSER.split("from statistics_cases")[0] + (
        "from lecture5 import *; update = gamma_poisson(Gamma(24, 2), [20, 13]); update.summary(); "
        "update.predictive().interval(); print(json.dumps(list(sys.modules)))"
    )
    assert "numpy.ma" not in run(code)
