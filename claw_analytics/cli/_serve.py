import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from claw_analytics.cli import _options


def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 4318,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to record in.")] = Path("claw-guard-log"),
    mode: _options.Mode = "warn",
    detector: _options.Detector = "default",
    config: _options.ConfigFile = None,
    token_file: Annotated[
        Path | None, Option(metavar="FILE", help="Holds the bearer token. Or set CLAW_GUARD_TOKEN.")
    ] = None,
    max_body_mb: Annotated[int, Option(metavar="N", min=1, max=128, help="The largest body, in MiB, unpacked.")] = 16,
    max_conversations: Annotated[
        int, Option(metavar="N", min=1, help="How many stay in memory. The others are read back when needed.")
    ] = 1000,
) -> None:
    """Run the guard as an HTTP service, and record what it sees."""
    from claw_analytics.guard._settings import load_settings
    from claw_analytics.guard.service._server import run_server
    from claw_analytics.report._safe_text import printable

    def announce(url: str) -> None:
        print(printable(f"Guarding on {url} in {mode} mode, and recording in {out}"), file=sys.stderr, flush=True)

    run_server(
        load_settings(mode, (), detector, config),
        host=host,
        port=port,
        out=out,
        token_file=token_file,
        max_body=max_body_mb * 2**20,
        max_conversations=max_conversations,
        on_listening=announce,
    )
