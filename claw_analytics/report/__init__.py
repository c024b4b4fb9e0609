"""An audit as a page and as terminal output."""
