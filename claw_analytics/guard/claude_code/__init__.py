"""The guard as Claude Code's hooks. Each call is a new process, so every import here is counted."""
