"""Services of the working day."""
