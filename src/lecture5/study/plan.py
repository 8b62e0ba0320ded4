"""An analysis as pieces of code, which `script` assembles and `results` reports."""

from collections.abc import Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from lecture5.study.beliefs import REFERENCE, Belief
from lecture5.text import Text

FAMILIES = {
    "mean": "normal_inverse_gamma",
    "proportion": "beta_binomial",
    "rate": "gamma_poisson",
    "categories": "dirichlet_multinomial",
    "regression": "linear_regression",
}


class Plan(NamedTuple):
    """`kind` is a key of `FAMILIES`."""

    kind: str
    # What the family's function takes after the prior, with `rows` for the table.
    data: str
    # The outcome, then the predictors or the column that is subtracted.
    columns: list[str]
    # The value that counts as a yes, and the baseline of each predictor that holds group codes.
    success: Any = None
    baseline: Mapping[Hashable, Hashable] = MappingProxyType({})
    # The column of groups and the two to compare, if any.
    groups: tuple[str, Any, Any] | None = None
    belief: Belief = Belief(REFERENCE, {})
    # Arguments of `read_table`, the statements that follow it, and the sentences that report them.
    read_options: Mapping[str, Any] = MappingProxyType({})
    steps: Sequence[str] = ()
    notes: Sequence[Text] = ()
