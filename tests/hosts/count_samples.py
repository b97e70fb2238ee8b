#!/usr/bin/env python3
"""Counts each session's prompts, tool calls and tokens under a home folder, as JSON.

A check on the readers that shares no code with them. It holds whole logs in memory, expects
them to be well formed, and counts what a fork replays once, with the parent.

Usage: count_samples.py HOME
"""

import json
import re
import sqlite3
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
    # A skill's line starts with <command-message>, and is a request.
    injected = r"<(command-name>|local-command-|task-notification>)"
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
            # A patch that a script applied has no call of its own in the log.
            if item.get("type") == "patch_apply_end":
                count.tool_calls += sum(i.get("call_id") == item["call_id"] for i in items) == 1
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


def count_gemini(home: Path) -> Iterator[Count]:
    for path in home.glob(".gemini/tmp/*/chats/**/*.json*"):
        log = [json.loads(path.read_bytes())] if path.suffix == ".json" else records(path)
        messages: dict[str, Record] = {}
        for record in log:
            for listed in record.get("$set", record).get("messages", []):
                messages.setdefault(listed["id"], listed)
            if "type" in record:
                messages[record["id"]] = record
        count = Count(log[0]["sessionId"], "gemini")
        for message in messages.values():
            content = message["content"]
            text = content if isinstance(content, str) else content and content[0].get("text")
            injected = ("<session_context>", "<scratchpad>", "<state_snapshot>", "System: ")
            if message["type"] == "user" and text and not text.strip().startswith(injected):
                count.prompts += 1
            count.tool_calls += len(message.get("toolCalls", []))
            if used := message.get("tokens"):
                output = used["output"] + used["thoughts"]
                count.spend(used["total"] - output - used["cached"], output, used["cached"], 0)
        yield count


def count_pi(home: Path) -> Iterator[Count]:
    for path in home.glob(".pi/agent/sessions/*/*.jsonl"):
        header, *entries = records(path)
        count = Count(header["id"], "pi")
        for message in (entry["message"] for entry in entries if "message" in entry):
            count.prompts += message["role"] == "user"
            if message["role"] == "assistant":
                count.tool_calls += sum(b["type"] == "toolCall" for b in message["content"])
                names = ("input", "output", "cacheRead", "cacheWrite")
                count.spend(*(message["usage"][name] for name in names))
        yield count


def count_copilot(home: Path) -> Iterator[Count]:
    """Expects one shutdown a log."""
    for path in home.glob(".copilot/session-state/*/events.jsonl"):
        parent = Count(path.parent.name, "copilot")
        children: dict[str, Count] = {}
        for event in records(path):
            kind, data, agent = event["type"], event["data"], event.get("agentId")
            count = parent
            if agent and not kind.startswith("subagent."):
                count = children.setdefault(agent, Count(agent, "copilot"))
                count.spend(0, data.get("outputTokens", 0), 0, 0)
                parent.spend(0, -data.get("outputTokens", 0), 0, 0)
            count.prompts += kind == "user.message"
            count.tool_calls += len(data.get("toolRequests", []))
            usages = [metrics["usage"] for metrics in data.get("modelMetrics", {}).values()]
            for used in filter(None, [*usages, data.get("compactionTokensUsed")]):
                cached = used["cacheReadTokens"], used["cacheWriteTokens"]
                parent.spend(used["inputTokens"] - sum(cached), used["outputTokens"], *cached)
        yield parent
        yield from children.values()


def opencode_count(session: str, messages: list[tuple[Record, list[Record]]]) -> Count:
    count = Count(session, "opencode")
    for message, parts in messages:
        typed = [part for part in parts if part["type"] == "text" and not part.get("synthetic")]
        count.prompts += len(typed) if message["role"] == "user" else 0
        tools = [part for part in parts if part["type"] == "tool"]
        count.tool_calls += sum(tool["state"]["status"] != "pending" for tool in tools)
        used = message.get("tokens", {})
        cache = used.get("cache", {})
        output = used.get("output", 0) + used.get("reasoning", 0)
        count.spend(used.get("input", 0), output, cache.get("read", 0), cache.get("write", 0))
    return count


def count_opencode_database(home: Path) -> Iterator[Count]:
    for path in home.glob(".local/share/opencode/*.db"):
        database = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)
        messages = database.execute("SELECT id, session_id, data FROM message").fetchall()
        parts = database.execute("SELECT message_id, data FROM part").fetchall()
        for session in {row[1] for row in messages}:
            own = [
                (json.loads(data), [json.loads(part) for of, part in parts if of == message])
                for message, owner, data in messages
                if owner == session
            ]
            yield opencode_count(session, own)


def count_opencode_files(home: Path) -> Iterator[Count]:
    def load(folder: Path) -> list[Record]:
        return [json.loads(path.read_bytes()) for path in folder.glob("*.json")]

    storage = home / ".local/share/opencode/storage"
    for folder in storage.glob("message/*"):
        messages = [(message, load(storage / "part" / message["id"])) for message in load(folder)]
        yield opencode_count(folder.name, messages)


def count_aider(home: Path) -> Iterator[Count]:
    """Expects one run a log, and no cached tokens. A run has no id of its own."""
    for path in home.glob("*/.aider.chat.history.md"):
        text = path.read_text()
        count = Count("", "aider")
        count.prompts = len(re.findall(r"\n\n#### (?!<blank>)", text))
        count.tool_calls = text.count("> Applied edit to ")
        for amounts in re.findall(r"> Tokens: (\S+) sent, (\S+) received", text):
            count.spend(*(round(float(amount.replace("k", "e3"))) for amount in amounts), 0, 0)
        yield count


COUNTERS = (
    count_claude,
    count_codex,
    count_dsh,
    count_gemini,
    count_pi,
    count_copilot,
    count_opencode_database,
    count_opencode_files,
    count_aider,
)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    home = Path(sys.argv[1])
    counts = [count for counter in COUNTERS for count in counter(home)]
    counts.sort(key=lambda count: (count.host, count.id))
    print(json.dumps([asdict(count) for count in counts], indent=2))


if __name__ == "__main__":
    main()
