"""Running a chapter's code in a kernel, and keeping the results."""
