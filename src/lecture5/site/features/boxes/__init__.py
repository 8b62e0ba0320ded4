"""Boxes with a number, such as exercises and theorems, and the links that name them."""

from sphinx.application import Sphinx

from . import numbering, proofs


def setup(app: Sphinx) -> None:
    numbering.setup(app)
    proofs.setup(app)
