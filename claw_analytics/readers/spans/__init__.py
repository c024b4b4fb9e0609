"""Tracing systems record spans, not conversations. This package turns the one into the other, and opens no file."""
