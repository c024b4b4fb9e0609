"""The guard inside OpenClaw: a plugin, the Python process that it starts, and its installation."""
