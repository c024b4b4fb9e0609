"""From a finished trial to its grade."""
