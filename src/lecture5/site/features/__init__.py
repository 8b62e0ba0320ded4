"""Each thing that an author can write, with its Python, JavaScript and CSS."""
