"""From Sphinx documents to the files of the site."""
