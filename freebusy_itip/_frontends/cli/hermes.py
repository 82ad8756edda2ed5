"""`freebusy hermes`: the plugin for Hermes Agent."""

import typer

hermes = typer.Typer(no_args_is_help=True)
