"""A figure or a list that is spread over many records."""

from claw_runner.generation._family import Family

FAMILIES: tuple[type[Family], ...] = ()
