"""The ledger and the detectors built on it. Internal: the public interface is `claw_analytics`."""
