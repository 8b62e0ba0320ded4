"""Provenance of distributions, which decides whether two of them are independent."""

import itertools
import os
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lecture5.distributions.base import Distribution, Parametric
    from lecture5.distributions.joint import Joint

_PROCESS_NONCE = os.urandom(12).hex()
_COUNTER = itertools.count()
_INDEPENDENCE_ADVICE = (
    "If they are of separate groups, rebuild one from its parameters, as in Beta(**x.parameters)."
)


def create_id() -> str:
    """A string that is unique across processes, so that it stays valid in a pickle."""
    return f"{_PROCESS_NONCE}-{os.getpid()}-{next(_COUNTER)}"


class Origin(NamedTuple):
    """One joint distribution or posterior. Copies and pickles keep it."""

    id: str
    #: The ``id`` of the first posterior in its chain of updates, or None if no update made it.
    chain_id: str | None = None
    #: The number of earlier updates in that chain, or -1 for the prior of an update.
    depth: int = 0
    #: A checksum of a regression's outcomes.
    data_checksum: int | None = None


class Variable(NamedTuple):
    """A function of the variables of ``joint``: ``offset`` plus their sum under ``weights``.

    ``weights`` is None for any other function. A key that is no variable's name is the ID of
    one new observation's standard Normal error, in units of σ.
    """

    joint: "Joint"
    weights: Mapping[Hashable, float] | None = None
    offset: float = 0.0


def set_origins[D: Parametric](distribution: D, origins: frozenset[Origin]) -> D:
    """Record the ``origins`` of a newly constructed ``distribution``, and return it."""
    vars(distribution)["_origins"] = origins
    return distribution


def set_variable[D: Distribution](distribution: D, variable: Variable) -> D:
    """Record that a newly constructed ``distribution`` is that of ``variable``, and return it."""
    vars(distribution)["_variable"] = variable
    return distribution


def derive_origins(prior: object, data_checksum: int | None) -> frozenset[Origin]:
    """The origins of a new posterior, which extends each chain of updates behind ``prior``."""
    new_id = create_id()
    origins = [
        Origin(new_id, origin.chain_id, origin.depth + 1, data_checksum)
        for origin in getattr(prior, "_origins", ())
        if origin.chain_id
    ]
    return frozenset(origins or [Origin(new_id, new_id, 0, data_checksum)])


def find_shared_joint(first: "Distribution", second: "Distribution") -> "Joint | None":
    """The joint distribution of which both are weighted sums, if there is one."""
    a, b = first._variable, second._variable
    if a and b and a.weights and b.weights and a.joint._origins == b.joint._origins:
        return a.joint
    return None


def subtract_dependent(first: "Distribution", second: "Distribution") -> "Distribution | None":
    """The exact difference of two weighted sums of one joint distribution, or else None."""
    a, b = first._variable, second._variable
    if not (a and b and a.weights and b.weights and find_shared_joint(first, second)):
        return None
    weights = {
        key: weight
        for key in {**a.weights, **b.weights}
        if (weight := a.weights.get(key, 0) - b.weights.get(key, 0))
    }
    offset = a.offset - b.offset
    if not weights:
        raise ValueError(
            f"{first} and {second} are the same variable of one joint distribution, so their "
            f"difference is the constant {offset:g}. {_INDEPENDENCE_ADVICE}"
        )
    difference = a.joint._sum_variables(weights)
    return difference + offset if difference and offset else difference


def require_independent(first: "Distribution", second: "Distribution") -> None:
    """Raise ``ValueError`` if the provenance of the two contradicts their independence."""
    if cause := _find_dependence(first, second):
        raise ValueError(f"{first} and {second} are not independent: {cause}")


def _find_dependence(first: "Distribution", second: "Distribution") -> str | None:
    for a, b in itertools.product(first._origins, second._origins):
        if a.id == b.id:
            return (
                "they derive from one posterior or joint distribution, and this combination of "
                "them has no exact form. Draw from that distribution with rvs(), and compute "
                f"both from each draw. {_INDEPENDENCE_ADVICE}"
            )
        if a.chain_id and a.chain_id == b.chain_id and a.depth != b.depth:
            return (
                "they are from different stages of one chain of updates, so the later one "
                f"includes earlier data. Update each group by itself. {_INDEPENDENCE_ADVICE}"
            )
        if a.data_checksum is not None and a.data_checksum == b.data_checksum:
            return (
                "they are from two regressions on the same outcomes. Take both from one fit. "
                + _INDEPENDENCE_ADVICE
            )
    # One variable of two equal posteriors can only mean two groups. Two variables are ambiguous.
    x, y = first._variable, second._variable
    if x and y and x.joint == y.joint and _get_named_weights(x) != _get_named_weights(y):
        return (
            f"they are different variables of two separate but equal copies of {x.joint}. "
            f"If that is one belief, take both from one object. {_INDEPENDENCE_ADVICE}"
        )
    return None


def _get_named_weights(variable: Variable) -> dict[Hashable, float]:
    """``variable.weights`` without the errors of new observations."""
    names = variable.joint.marginals
    return {key: weight for key, weight in (variable.weights or {}).items() if key in names}
