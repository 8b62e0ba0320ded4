"""How much a result depends on its prior."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from lecture5 import _checks
from lecture5._format import format_from_log
from lecture5.distributions.base import Distribution
from lecture5.distributions.interchange import from_scipy
from lecture5.evidence import unlogged
from lecture5.grid import Cell, cell, if_defined
from lecture5.summary import Estimates
from lecture5.text import Text

if TYPE_CHECKING:
    from lecture5.update import Update


def labelled(priors: Any) -> Mapping[Any, Any]:
    """The priors to try, by label. In a list, each is its own label."""
    if not isinstance(priors, Mapping):
        if not isinstance(priors, Iterable) or isinstance(priors, str):
            raise TypeError(f"priors must be a list or a dict, got {_checks.show(priors)}")
        priors = {str(from_scipy(prior)): prior for prior in priors}
    if not priors:
        raise ValueError("priors is empty: give the priors to compare")
    return dict(priors)


def sensitivity(
    update: "Update[Any, Any]", priors: Any, level: float, of: Any, hypothesis: dict[str, Any]
) -> Estimates:
    """The arguments are those of ``Update.sensitivity``."""
    updates = {label: update._with_prior(prior) for label, prior in labelled(priors).items()}
    posteriors: dict[Any, Distribution] = {
        label: again._marginal(of)[1] for label, again in updates.items()
    }
    extra = {}
    if hypothesis:
        is_log = hypothesis.get("log", False)
        title = Text("贝叶斯因子", "Bayes factor")
        extra[Text(f"对数{title.zh}", f"Log {title.en}") if is_log else title] = [
            _build_factor_cell(again, hypothesis | {"of": of, "log": True}, is_log=is_log)
            for again in updates.values()
        ]
    return Estimates(Text("先验", "Prior"), posteriors, level, extra)


def _build_factor_cell(
    update: "Update[Any, Any]", arguments: dict[str, Any], *, is_log: bool
) -> Cell:
    """A factor beyond the range of a float is shown, but has no number."""
    log_factor = if_defined(lambda: update.bayes_factor(**arguments))
    if log_factor is None or is_log:
        return cell(log_factor, 2)
    factor = if_defined(lambda: unlogged(log_factor))
    return Cell(None, format_from_log(log_factor)) if factor is None else cell(factor, 2)
