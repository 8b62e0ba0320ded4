"""Each family's controls and words, in a module named after its update."""

from importlib import import_module
from importlib.util import find_spec

from lecture5._format import format_number
from lecture5.likelihood import Likelihood
from lecture5.plots.controls import Family


def find_family(likelihood: Likelihood) -> Family | None:
    """The description of the explorer for such data, if there is one."""
    module = f"{__name__}.{likelihood.family}"
    return import_module(module).FAMILY if find_spec(module) else None


def summary_of(likelihood: Likelihood) -> str:
    """The data in symbols that read the same in both languages, such as ``y = 30, n = 50``."""
    values = {name: format_number(value) for name, value in likelihood.statistics.items()}
    if family := find_family(likelihood):
        return family.summary.format(**values)
    return ", ".join(f"{name} = {value}" for name, value in values.items())
