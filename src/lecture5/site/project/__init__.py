"""A course's folder: its settings, its contents, its files and what is wrong with them."""
