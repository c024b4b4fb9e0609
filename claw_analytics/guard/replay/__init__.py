"""What a guard would have done to past runs."""
