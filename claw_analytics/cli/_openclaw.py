"""`hook install openclaw`, `hook uninstall openclaw`, and the process that the plugin starts."""

from typing import Annotated

from typer import Option

from claw_analytics.cli._options import ConfigFile, Detector, Mode

_FailClosed = Annotated[bool, Option("--fail-closed", help="Block every tool call that the guard fails to check.")]


def install(
    mode: Mode = "warn", detector: Detector = "default", config: ConfigFile = None, fail_closed: _FailClosed = False
) -> None:
    """Install the guard as an OpenClaw plugin, or change its options. It is given access to conversations."""
    from claw_analytics.guard.openclaw._install import PLUGIN_ID, install_plugin

    mode = install_plugin(mode, detector, config, fail_closed=fail_closed)
    print(
        f"Installed the OpenClaw plugin {PLUGIN_ID} in {mode} mode.\n"
        f"If the guard fails, tool calls {'are blocked' if fail_closed else 'go ahead'}.\n"
        "It was granted conversation access (hooks.allowConversationAccess), to read requests and replies.\n"
        "Its warnings go to OpenClaw's log: openclaw logs --follow\n"
        "OpenClaw drops comments when it writes openclaw.json, and keeps earlier copies as openclaw.json.bak*."
    )


def uninstall() -> None:
    """Remove the guard's plugin from OpenClaw."""
    from claw_analytics.guard.openclaw._install import PLUGIN_ID, uninstall_plugin

    print(f"Removed the OpenClaw plugin {PLUGIN_ID}." if uninstall_plugin() else "The plugin is not installed.")


def bridge(mode: Mode = "warn", detector: Detector = "default", config: ConfigFile = None) -> None:
    """Answer the OpenClaw plugin, which runs this itself."""
    from claw_analytics.guard._settings import load_settings
    from claw_analytics.guard.openclaw._bridge import serve_plugin

    serve_plugin(load_settings(mode, (), detector, config))
