"""The best of several options, by the owner's own rules."""

from claw_runner.generation._family import Family

FAMILIES: tuple[type[Family], ...] = ()
