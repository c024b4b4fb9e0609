"""Task files: their fields, and how they are found and checked."""
