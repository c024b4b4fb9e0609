"""OpenClaw and pi sessions, in files, archives and the database."""
