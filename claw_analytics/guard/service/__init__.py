"""The guard over HTTP: `claw-analyze serve`."""
