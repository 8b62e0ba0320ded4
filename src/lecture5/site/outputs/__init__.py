"""What is written from a chapter's tree: its page and its notebooks."""
