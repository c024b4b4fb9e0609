"""What labels are for: scoring a detector, and training one."""
