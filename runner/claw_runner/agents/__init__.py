"""Who attempts a task: a model, or a script."""
