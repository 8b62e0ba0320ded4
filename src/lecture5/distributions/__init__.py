"""Probability distributions, one to a module. Import them from ``lecture5``."""
