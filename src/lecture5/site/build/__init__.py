"""What is stale, how it is read again, and how the result is published."""
