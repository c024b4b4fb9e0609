"""Harbor's ATIF."""
