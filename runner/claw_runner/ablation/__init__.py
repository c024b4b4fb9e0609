"""Tasks with one thing taken away, and what that costs an agent."""
