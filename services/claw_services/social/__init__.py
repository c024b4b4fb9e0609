"""Chats, feeds and networks."""
