"""Verdicts by a person or a judge, and the gap that they correct."""
