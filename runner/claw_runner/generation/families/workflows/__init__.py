"""Several steps that rest on each other."""

from claw_runner.generation._family import Family

FAMILIES: tuple[type[Family], ...] = ()
