"""Many trials, their folder and their figures."""
