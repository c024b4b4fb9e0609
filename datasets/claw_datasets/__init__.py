"""Outcome files, label files and the bundled examples. Internal: the public interface is `claw_analytics`."""
