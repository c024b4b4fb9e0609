"""Reads a run once, in order, and knows at each step what the agent knew."""
