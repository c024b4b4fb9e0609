"""Tasks that need something which only the phone has."""

from claw_runner.generation._family import Family

FAMILIES: tuple[type[Family], ...] = ()
