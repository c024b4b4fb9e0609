"""Worlds grown from a persona, and tasks written from their storylines."""
