"""Running a cell in the reader's browser. The build plans with the same modules."""
