"""The hook's command line, read without a parser that exits with 2: to Claude Code that status means "block"."""

from getopt import GetoptError, gnu_getopt
from typing import NamedTuple, Self

HOST = "claude-code"
FAIL_CLOSED = "--fail-closed"
USAGE = f"""Usage: claw-analyze hook {HOST} [--mode warn|block] [--detector FOLDER] [--config FILE] [{FAIL_CLOSED}]

Claude Code runs this, with an event on stdin. To set it up: claw-analyze hook install {HOST}"""


class Flags(NamedTuple):
    mode: str = "warn"
    detector: str = "default"
    config: str | None = None
    fail_closed: bool = False

    @classmethod
    def parse(cls, arguments: list[str]) -> Self:
        try:
            options, others = gnu_getopt(arguments, "", ["mode=", "detector=", "config=", "fail-closed"])
        except GetoptError as error:
            raise ValueError(error.msg) from None
        if others not in ([], [HOST]):
            raise ValueError(f"unexpected argument {others[others[0] == HOST]!r}")
        given = dict(options)
        mode = given.get("--mode", "warn").strip().lower()
        if mode not in ("warn", "block"):
            raise ValueError(f"the mode cannot be {mode!r}; choose from: warn, block")
        return cls(mode, given.get("--detector", "default"), given.get("--config"), FAIL_CLOSED in given)

    def spelled(self) -> list[str]:
        return [
            *("--mode", self.mode),
            *(("--detector", self.detector) if self.detector != "default" else ()),
            *(("--config", self.config) if self.config is not None else ()),
            *((FAIL_CLOSED,) if self.fail_closed else ()),
        ]
