"""The owner's computer: files, activity logs and a shell."""
