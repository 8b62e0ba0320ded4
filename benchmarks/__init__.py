"""lecture5 beside its peers, measured in one run."""
