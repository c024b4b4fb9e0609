"""`hook install claude-code` and `hook uninstall claude-code`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from claw_analytics.cli._options import ConfigFile, Detector, Mode

Scope = Annotated[
    str | None,
    Option(metavar="user|project|local", help="Which of Claude Code's settings files to change.  [default: user]"),
]
SettingsFile = Annotated[Path | None, Option(metavar="FILE", help="Change this settings file instead.")]
FailClosed = Annotated[bool, Option("--fail-closed", help="Deny calls while the guard is not working.")]


def install(
    scope: Scope = None,
    settings: SettingsFile = None,
    mode: Mode = "warn",
    detector: Detector = "default",
    config: ConfigFile = None,
    fail_closed: FailClosed = False,
) -> None:
    """Have Claude Code ask the guard before each call, and before it ends a turn."""
    from claw_analytics.guard.claude_code._flags import Flags
    from claw_analytics.guard.claude_code._install import install_hooks, settings_file
    from claw_analytics.report._safe_text import printable

    path = settings_file(scope, settings)
    notes = install_hooks(path, Flags(mode, detector, None if config is None else str(config), fail_closed))
    done = f"The guard is in {path}, in {mode.strip().lower()} mode. New Claude Code sessions will use it."
    print(printable("\n".join([done, *notes])))


def uninstall(scope: Scope = None, settings: SettingsFile = None) -> None:
    """Remove the guard's hooks from Claude Code's settings, and nothing else."""
    from claw_analytics.guard.claude_code._install import settings_file, uninstall_hooks
    from claw_analytics.report._safe_text import printable

    path = settings_file(scope, settings)
    print(printable(f"Removed the guard from {path}." if uninstall_hooks(path) else f"The guard is not in {path}."))
