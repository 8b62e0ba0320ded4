"""The inside of a chapter's kernel."""
