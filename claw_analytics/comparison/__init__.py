"""Two sets of runs, paired by task."""
