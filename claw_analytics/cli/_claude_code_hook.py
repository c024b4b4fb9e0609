"""`claw-analyze hook claude-code`, which Claude Code runs before each call and at the end of each turn."""

import gc
import os
import sys
import time
from contextlib import redirect_stdout, suppress


def run_hook(arguments: list[str]) -> None:
    started = time.monotonic()
    gc.disable()  # the process is over in a moment, and collecting would be a tenth of it
    import json

    from claw_analytics.guard.claude_code._event import LARGEST_EVENT
    from claw_analytics.guard.claude_code._flags import USAGE
    from claw_analytics.guard.claude_code._hook import answer

    if "--help" in arguments or "-h" in arguments:
        print(USAGE)
        return
    if sys.stdin and sys.stdin.isatty():
        sys.exit(USAGE)
    sent = b""
    with suppress(AttributeError, OSError):  # stdin is closed
        sent = sys.stdin.buffer.read(LARGEST_EVENT + 1)
    with redirect_stdout(sys.stderr):  # what a user's check prints is no part of the answer
        said = answer(arguments, sent, started)
    with suppress(AttributeError, OSError):  # the host has stopped listening
        print(json.dumps(said) if said else "", end="\n" if said else "", flush=True)
        sys.stderr.flush()
    os._exit(0)  # taking the interpreter apart would be another tenth
