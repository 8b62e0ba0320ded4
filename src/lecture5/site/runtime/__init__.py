"""Code that runs in a kernel or in the browser's Python. It never imports Sphinx."""
