"""`freebusy mcp`: the tools for your own agent."""

import typer

from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._frontends.cli.app import app, open_desk


@app.command()
def mcp(context: typer.Context) -> None:
    """Serve the tools for your agent, as an MCP server on standard input and output.

    Example, as the command in an MCP client's settings: freebusy mcp
    """
    try:
        from freebusy_itip._frontends.agents.mcp_server import serve
    except ModuleNotFoundError as error:
        raise BadSettings(
            f"The MCP server needs {error.name}, which is not installed. Install freebusy with its mcp extra"
            ' (pip install ".[mcp]").'
        ) from error
    with open_desk(context):  # so that bad settings are told now, and to a person
        pass
    serve(lambda: open_desk(context))
