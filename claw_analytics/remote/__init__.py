"""Input and output at fsspec URLs, by way of local mirrors."""
