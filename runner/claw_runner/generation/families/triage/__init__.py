"""Which of many things matter, and what each needs."""

from claw_runner.generation._family import Family

FAMILIES: tuple[type[Family], ...] = ()
