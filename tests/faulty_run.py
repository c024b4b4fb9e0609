"""`python faulty_run.py FAULT N ARGUMENTS...` is `claw-analyze ARGUMENTS...`, which meets a fault.

`kill`: SIGKILL just before its Nth change to the folder `out`. Run to the end, it prints how many it made.
`pause`: it says so before its Nth change, and waits for a line. `full`: no file can grow past N bytes.
"""

import atexit
import os
import resource
import signal
import sys

from claw_analytics.cli import main

fault, n = sys.argv.pop(1), int(sys.argv.pop(1))
out, n_changes = os.path.abspath("out"), 0


def on_event(event, arguments):
    global n_changes
    is_a_change = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod") or (
        event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    )
    if is_a_change and os.path.abspath(str(arguments[0])).startswith(out):
        n_changes += 1
        if n_changes == n and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif n_changes == n:
            print("paused", flush=True)
            input()


if fault == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (n, n))
else:
    sys.addaudithook(on_event)
    atexit.register(lambda: print(n_changes))
main()
