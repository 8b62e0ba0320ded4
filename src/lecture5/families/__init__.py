"""Conjugate families, one to a module: its likelihood, its update and its predictive."""
