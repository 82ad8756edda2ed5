"""A tool call from start to end. The hooks are a courtesy: without them freebusy refuses just the same."""

import json
import logging
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .process import Failed, Process
from .side_doors import REFUSAL, SideDoors

log = logging.getLogger(__name__)

Directive = dict[str, str]

_YES = ("once", "session", "always")  # the rule is never used again, so each is a yes to this call alone


@dataclass
class _Asking:
    """Hermes also lets a call through unasked (/yolo, -z, cron), and then reports no choice."""

    rule: str
    preview: str
    choice: str | None = None


class Calls:
    def __init__(self, process: Process, installed: Mapping[str, Any]) -> None:
        self._process, self._lanes, self._vetted = process, installed["lanes"], installed["vetted"]
        self._side_doors = SideDoors(installed["subcommands"], process.settings_file)
        self._asking: dict[tuple[str, str], _Asking] = {}  # by session and tool: a handler learns no call id

    def pre_tool_call(self, tool_name: str, args: Any, session_id: str = "", **_: object) -> Directive | None:
        if tool_name in self._lanes:
            return self._preview(tool_name, args, session_id or "")
        if tool_name in self._vetted:
            return self._vet(tool_name, args)
        return _block(REFUSAL) if self._side_doors.is_tried_by(tool_name, args) else None

    def post_approval_response(self, pattern_key: str = "", choice: str = "", **more: object) -> None:
        if more.get("decided_by") or more.get("surface") == "smart":  # a model's verdict
            return
        for asking in list(self._asking.values()):
            if pattern_key == f"plugin_rule:{asking.rule}":
                asking.choice = choice

    def run(self, tool: str, args: Any, session_id: str = "", **_: object) -> str:
        asking = self._asking.pop((session_id or "", tool), None)
        agreed_to = asking.preview if asking and asking.choice in _YES else None
        try:
            result = self._process.ask("call", tool=tool, arguments=args, agreed_to=agreed_to)["result"]
        except Failed as failure:
            result = {"status": "error", "error": "unavailable", "message": str(failure), "retry": False}
        return json.dumps(result, ensure_ascii=False)

    def post_tool_call(
        self, tool_name: str, args: Any, result: Any, session_id: str = "", **_: object
    ) -> None:
        if tool_name not in self._lanes:
            return
        asking = self._asking.pop((session_id or "", tool_name), None)  # still there if the tool did not run
        try:
            if asking and asking.choice in ("deny", "timeout"):
                said_no = asking.choice == "deny"
                self._process.ask(
                    "no_yes", tool=tool_name, arguments=args, to=asking.preview, said_no=said_no
                )
            else:
                self._process.ask("audit", tool=tool_name, result=result)
        except Failed as failure:
            log.warning("The call of %s is not in freebusy's audit: %s", tool_name, failure)

    def _preview(self, tool: str, args: Any, session_id: str) -> Directive | None:
        self._asking.pop((session_id, tool), None)
        if self._lanes[tool] == "read":
            return None
        try:
            preview = self._process.ask("preview", tool=tool, arguments=args)
        except Failed as failure:
            return _block(str(failure))
        if preview["verdict"] != "needs_yes":
            return _block(preview["text"]) if preview["verdict"] == "refused" else None
        asking = self._asking[session_id, tool] = _Asking(
            f"freebusy:{secrets.token_hex(16)}", preview["text"]
        )
        return {"action": "approve", "message": preview["shown"], "rule_key": asking.rule}

    def _vet(self, tool: str, args: Any) -> Directive | None:
        try:
            if not _is_on(self._process.config()["vet_other_tools"]):
                return None
            refusal = self._process.ask("vet", tool=tool, arguments=args)["refusal"]
        except Exception as error:  # noqa: BLE001 - Hermes runs the tool if a hook raises
            return _block(f"freebusy could not check this call, so it is not made. {error}")
        return _block(refusal) if refusal else None


def _is_on(value: object) -> bool:
    return str(value or "").lower() not in ("", "false", "no", "off", "0")


def _block(message: str) -> Directive:
    return {"action": "block", "message": message}
