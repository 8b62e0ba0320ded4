"""Reading a chapter, once, into the tree of nodes.py."""
