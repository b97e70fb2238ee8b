#!/usr/bin/env python3
"""Counts each session's prompts, tool calls and tokens under a home folder, as JSON.

A check on the readers that shares no code with them. It holds whole logs in memory, expects
them to be well formed, and counts what a fork replays once, with the parent.

Usage: count_samples.py HOME
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]
TOKEN_NAMES = ("input", "output", "cache_read", "cache_write")


@dataclass
class Count:
    id: str
    host: str
    prompts: int = 0
    tool_calls: int = 0
    tokens: dict[str, int] = field(default_factory=lambda: dict.fromkeys(TOKEN_NAMES, 0))

    def spend(self, *amounts: int) -> None:
        for name, amount in zip(TOKEN_NAMES, amounts, strict=True):
            self.tokens[name] += amount


def records(path: Path) -> list[Record]:
    # With -f, zstd passes a plain file through.
    text = subprocess.run(["zstd", "-dcf", path], capture_output=True, check=True).stdout
    return [json.loads(line) for line in text.split(b"\n") if line.strip()]


def is_claude_prompt(record: Record) -> bool:
    if record.get("isMeta") or record.get("isCompactSummary"):
        return False
    attachment = record.get("attachment", {})
    if attachment.get("type") == "queued_command":
        return bool(attachment.get("commandMode", "prompt") == "prompt")
    if record["type"] != "user":
        return False
    content = record["message"]["content"]
    text = content if isinstance(content, str) else "".join(b.get("text", "") for b in content)
    injected = r"<(command-name>|command-message>|local-command-|task-notification>)"
    return bool(text) and not re.match(injected + r"|\[Request interrupted", text)


def count_claude(home: Path) -> Iterator[Count]:
    seen: set[str] = set()
    # Nothing in a fork points back, so the older file is taken for the parent.
    for path in sorted(home.glob(".claude/projects/**/*.jsonl"), key=lambda p: p.stat().st_mtime):
        count = Count(path.stem.removeprefix("agent-"), "claude")
        responses: dict[tuple[str, str], list[Record]] = {}
        for record in records(path):
            if "uuid" not in record or record["uuid"] in seen:
                continue
            seen.add(record["uuid"])
            count.prompts += is_claude_prompt(record)
            message = record.get("message", {})
            if record["type"] == "assistant" and message["model"] != "<synthetic>":
                count.tool_calls += sum(b["type"] == "tool_use" for b in message["content"])
                response = (message["id"], record.get("requestId", ""))
                responses.setdefault(response, []).append(message.get("usage", {}))
        names = ("input", "output", "cache_read_input", "cache_creation_input")
        for usages in responses.values():
            count.spend(*(max(u.get(f"{name}_tokens", 0) for u in usages) for name in names))
        yield count


def is_codex_prompt(item: Record, has_envelopes: bool) -> bool:
    if has_envelopes:
        completed = item.get("item", {}) if item.get("type") == "item_completed" else {}
        return item.get("type") == "user_message" or completed.get("type") == "UserMessage"
    injected = ("<environment_context>", "<user_instructions>", "# AGENTS.md instructions")
    return item.get("role") == "user" and not item["content"][0]["text"].startswith(injected)


def count_codex(home: Path) -> Iterator[Count]:
    earlier_turns: set[str] = set()
    # The names begin with the time, so a parent comes before its forks.
    for path in sorted(home.glob(".codex/*sessions/**/rollout-*"), key=lambda p: p.name):
        log = records(path)
        items = [record.get("payload", record) for record in log]
        count = Count(items[0]["id"], "codex")
        replayed = False
        total: Record = {}
        for item in items:
            if item.get("type") == "task_started":
                replayed = item.get("turn_id") in earlier_turns
            info = item.get("info")
            is_new_total = bool(info and info["total_token_usage"] != total)
            total = info["total_token_usage"] if info else total
            if replayed:
                continue
            count.prompts += is_codex_prompt(item, "payload" in log[0])
            count.tool_calls += item.get("type") in ("function_call", "custom_tool_call")
            if info and is_new_total:
                last = info["last_token_usage"]
                read, written = last["cached_input_tokens"], last.get("cache_write_input_tokens", 0)
                uncached = last["input_tokens"] - read - written
                count.spend(uncached, last["output_tokens"], read, written)
        earlier_turns |= {item["turn_id"] for item in items if "turn_id" in item}
        yield count


def dsh_version(path: Path) -> int:
    found = re.search(r"\.v(\d+)\.", path.name)
    return int(found[1]) if found else 0


def count_dsh(home: Path) -> Iterator[Count]:
    for folder in sorted(home.glob(".dsh/sessions/*/*/")):
        header, *events = records(max(folder.glob("session*.jsonl*"), key=dsh_version))
        count = Count(header["id"], "dsh")
        seed_ends = [e["seq"] for e in events if e["data"].get("inherited")]
        first_own = max([header.get("seedLength", 0), *seed_ends])
        for event in events:
            if event.get("seq", -1) < first_own:
                continue
            kind, data = event["type"], event["data"]
            count.prompts += kind == "user/message" and data["source"]["kind"] == "user"
            count.tool_calls += kind == "tool/call"
            if kind in ("assistant/message", "compaction/summary"):
                names = ("input", "output", "cacheRead", "cacheWrite")
                count.spend(*(data.get("usage", {}).get(f"{name}Tokens", 0) for name in names))
        yield count


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    home = Path(sys.argv[1])
    counts = [*count_claude(home), *count_codex(home), *count_dsh(home)]
    counts.sort(key=lambda count: (count.host, count.id))
    print(json.dumps([asdict(count) for count in counts], indent=2))


if __name__ == "__main__":
    main()
