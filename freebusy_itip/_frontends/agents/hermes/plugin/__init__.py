"""freebusy inside Hermes Agent.

`freebusy hermes install` copies this folder. It needs only the standard library, and leaves every
decision to freebusy's own process.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from .calls import Calls
from .process import Failed, Process


def register(ctx: Any) -> None:
    installed = json.loads(Path(__file__).with_name("freebusy.json").read_text(encoding="utf-8"))
    process = Process(ctx, installed)
    calls = Calls(process, installed)
    for schema in installed["tools"]:
        ctx.register_tool(
            name=schema["name"],
            toolset="freebusy",
            schema=schema,
            handler=partial(calls.run, schema["name"]),
            description=schema["description"],
        )
    for hook in installed["hooks"]:
        ctx.register_hook(hook, getattr(calls, hook))
    for name, about in installed["commands"].items():
        ctx.register_command(name, _command(process, name), **about)


def _command(process: Process, name: str) -> Callable[[str], Awaitable[str]]:
    async def handle(raw_args: str) -> str:
        try:
            # The gateway calls this on its event loop, which serves every chat.
            reply = await asyncio.to_thread(process.ask, "command", name=name, words=raw_args)
        except Failed as failure:
            return str(failure)
        return str(reply["text"])

    return handle
