from typing import Annotated

import typer

from qetriage.cli.common import MODEL_OPTIONS, RULE_OPTIONS, Flags, with_options


@with_options(RULE_OPTIONS, MODEL_OPTIONS)
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8731,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(
            envvar="QETRIAGE_TOKEN",
            metavar="SECRET",
            help="What clients must send. Prefer the variable, which other users cannot see.",
        ),
    ] = None,
    *,
    flags: Flags,
) -> None:
    """Score over HTTP from a warm model, for the OmegaT and Weblate plugins."""
    from qetriage import server
    from qetriage.settings import load_settings

    server.serve(load_settings(None, flags), host, port, token)
