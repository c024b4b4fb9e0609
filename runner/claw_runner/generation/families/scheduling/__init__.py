"""A time that fits every constraint."""

from claw_runner.generation._family import Family

FAMILIES: tuple[type[Family], ...] = ()
