"""`lecture5 serve`: rebuild on save, and tell the browser."""
