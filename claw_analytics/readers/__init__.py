"""Files in, trajectories out. Internal: the public interface is `claw_analytics` itself."""
