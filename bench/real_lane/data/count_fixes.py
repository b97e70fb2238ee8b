"""Counts the fixes that `annals fix` finds, and its false offers: count_fixes.py HOME PROGRAM [-v]

It reads the Claude Code logs of a scratch home by rules of its own, and changes nothing there.

A real fix: a check prints a diagnostic, a file is edited or a formatter run, and a check of the
same family then ends cleanly in the same log. It is found if `fix` cites that log.

A false offer: the cited log never had a diagnostic of the failure that was asked about. The hook is
asked about each failure with only the logs that began earlier imported.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

RUNNER = r"(?:go|cargo|dotnet|swift|mvn|gradlew?|make|just|npm|pnpm|yarn|bun|mise)(?: run)? "
FAMILIES = {
    "test": re.compile(rf"{RUNNER}test|\b(?:pytest|vitest|jest|rspec|phpunit|ctest)\b"),
    "lint": re.compile(rf"{RUNNER}(?:lint|clippy)|\b(?:golangci-lint|eslint|biome|ruff|rubocop) "),
    "build": re.compile(rf"{RUNNER}(?:build|vet|check|typecheck)|\b(?:tsc|mypy)\b"),
}
FORMATTER = re.compile(r"fmt|format|:fix|--fix|--write|sed -i")
DIAGNOSTIC = re.compile(
    r"\S+\.\w+(?::\d+:\d+:|:\d+: error|\(\d+,\d+\): error) (?!warning|note)"
    r"|--- FAIL: |\(fail\) |FAILED \S+::|error\[E\d+\]|panic: |× (?!Some )"
)
FAILURE = re.compile(r"\bFAIL|\b[1-9]\d* (?:fail|error|issue)|task failed|exited with code")
SUCCESS = re.compile(r"(?m)^ok  |^PASS|\d pass|^0 issues")
# Lines that many failures share. Having one in common does not make an offer true.
SHARED = re.compile(
    r"task failed|exited with|^exit |^fail$|^fail #|^(?:found )?# (?:fail|error|issue|warning)s?\W*$|^\* |^× some"
    r"|^error: expect\(|^(?:expected|received): #?$"
)
TROUBLE = re.compile(r"error|fail|fatal|panic|cannot|not |no |unknown|invalid|want|expected|should")


@dataclass
class Call:
    id: str
    command: str  # Empty for an edit.
    output: str
    is_error: bool

    def families(self) -> set[str]:
        unquoted = re.sub(r"(?s)<<.*|\"[^\"]*\"|'[^']*'", "", self.command)
        return {name for name, pattern in FAMILIES.items() if pattern.search(unquoted)}

    def lines(self) -> list[str]:
        plain = re.sub(r"\x1b\[[\d;]*m", "", self.output)
        return [re.sub(r"^\[[\w:-]+\] ", "", line).strip() for line in plain.splitlines()]

    def diagnostics(self) -> list[str]:
        return [line for line in self.lines() if DIAGNOSTIC.match(line)]

    def has_failed(self) -> bool:
        shows_it = bool(self.diagnostics() or FAILURE.search(self.output))
        return bool(self.command) and (self.is_error or (bool(self.families()) and shows_it))

    def says_it_passed(self) -> bool:
        return bool(self.families() and not self.has_failed() and SUCCESS.search(self.output))

    def signatures(self) -> set[str]:
        telling = (
            signature(line)
            for line in self.lines()
            if DIAGNOSTIC.match(line) or line.startswith("! ") or TROUBLE.search(line.lower())
        )
        return {line for line in telling if not SHARED.search(line)}


@dataclass
class Log:
    path: Path
    cwd: str = ""
    start: str = ""
    calls: list[Call] = field(default_factory=list)


def signature(line: str) -> str:
    line = re.sub(r" \([a-z]+\)$| [(\[][\d.]+m?s[)\]]$", "", line)
    line = re.sub(r"\S*\.\w+[:(]\d\S*|(?<!\w)/\S+|\b(?=[a-f]*\d)[0-9a-f]{6,}\b|\d+", "#", line)
    return " ".join(line.lower().split())


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text", "") for block in content or [])


def read_log(path: Path) -> Log:
    log = Log(path)
    commands: dict[str, str] = {}
    for line in path.read_bytes().splitlines():
        try:
            record = json.loads(line)
            blocks = [one for one in record["message"]["content"] if isinstance(one, dict)]
        except (ValueError, KeyError, TypeError):
            continue
        log.cwd = log.cwd or record.get("cwd", "")
        log.start = log.start or record.get("timestamp", "")
        for block in blocks:
            if block.get("name") in ("Bash", "Edit", "MultiEdit", "Write"):
                commands[block["id"]] = block["input"].get("command", "")
            elif block.get("tool_use_id") in commands:
                command = commands.pop(block["tool_use_id"])
                output = text_of(block.get("content"))
                is_error = bool(block.get("is_error"))
                log.calls.append(Call(block["tool_use_id"], command, output, is_error))
    return log


def was_fixed(failure: Call, later: list[Call]) -> bool:
    has_changed = False
    for call in later:
        is_edit = not call.command and not call.is_error
        has_changed = has_changed or is_edit or bool(FORMATTER.search(call.command))
        is_clean = not call.has_failed() and "running in background" not in call.output
        if is_clean and failure.families() <= call.families():
            return has_changed
    return False


def real_fixes(log: Log) -> Iterator[Call]:
    counted = set()
    for at, call in enumerate(log.calls):
        if not call.families() or not call.diagnostics():
            continue
        key = signature(call.diagnostics()[0])
        if key not in counted and was_fixed(call, log.calls[at + 1 :]):
            counted.add(key)
            yield call


class Trial:
    def __init__(self, program: str, home: Path, logs: list[Log]) -> None:
        self.program = program
        self.home = home
        self.counts: Counter[str] = Counter()
        self.logs_with_call: defaultdict[str, set[str]] = defaultdict(set)
        for log in logs:
            for call in log.calls:
                self.logs_with_call[call.id].add(log.path.stem)
        # What a check prints when it passes is the diagnostic of no failure.
        passes = [call for log in logs for call in log.calls if call.says_it_passed()]
        self.noise = {line for call in passes for line in call.signatures()}
        self.errors = {
            log.path.stem: {
                one
                for call in log.calls
                if call.is_error or call.families()
                for one in call.signatures()
            }
            for log in logs
        }

    def run(self, cwd: str, *arguments: str, stdin: str = "") -> str:
        return subprocess.run(
            [self.program, *arguments],
            cwd=cwd if Path(cwd).is_dir() else self.home,
            env={"HOME": str(self.home), "PATH": "/usr/bin:/bin"},
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        ).stdout

    def count(self, name: str, is_counted: bool, detail: str = "") -> None:
        self.counts[name] += is_counted
        if is_counted and detail and "-v" in sys.argv:
            print(f"{name}: {detail}")

    def judge(self, source: str, session: str, failure: Call, said: str) -> None:
        had = {
            one for name, all_ in self.errors.items() if name.startswith(session) for one in all_
        }
        self.count(f"{source}: offers", True)
        shared = (had & failure.signatures()) - self.noise
        self.count(f"{source}: false offers", not shared, f"{session} {failure.id} {said}")

    def replay(self, log: Log) -> None:
        for at, call in enumerate(log.calls):
            if not call.has_failed():
                continue
            payload: dict[str, Any] = {
                "hook_event_name": "PostToolUseFailure" if call.is_error else "PostToolUse",
                "session_id": f"replay-{log.path.stem}-{at}",
                "cwd": log.cwd,
                "transcript_path": str(self.home / "empty.jsonl"),
                "tool_name": "Bash",
                "tool_use_id": "call",
                "tool_input": {"command": call.command},
            }
            if call.is_error:
                payload["error"] = call.output
            else:
                payload["tool_response"] = {"stdout": call.output}
            said = self.run(log.cwd, "hook", "claude", stdin=json.dumps(payload))
            self.count("hook: failures replayed", True)
            if cited := re.search(r"In session ([\w-]+)", said):
                self.judge("hook", cited[1], call, said)

    def add(self, log: Log) -> None:
        folder = self.home / ".claude/projects" / log.path.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(log.path, folder)
        self.run(log.cwd, "index")

    def ask(self, log: Log, text: str) -> tuple[str, set[str]]:
        """The line that was looked up, and the sessions with a fix."""
        words = [
            "fix",
            "--json",
            "--all-workspaces",
            "--limit",
            "500",
            "--",
            text.replace("\0", ""),
        ]
        answer = json.loads(self.run(log.cwd, *words) or "{}")
        cited = {
            fix["session"] for fix in answer.get("fixes", []) if fix["files"] or fix["commands"]
        }
        return answer.get("error_line", ""), cited

    def look_up(self, log: Log, failure: Call) -> None:
        self.count("fix: real fixes", True)
        diagnostic = failure.diagnostics()[0]
        # A fork's copy of a failure is cited as the session that it was copied from.
        owners = self.logs_with_call[failure.id]
        for way, text in (
            ("its first diagnostic", diagnostic),
            ("its whole output", failure.output),
        ):
            line, cited = self.ask(log, text[:100_000])
            self.count(f"fix: found by {way}", bool(cited & owners))
            detail = (
                f"{log.path.stem[:8]} {failure.command[:90]!r} {diagnostic[:90]!r} {line[:90]!r}"
            )
            self.count(f"fix: missed by {way}", not cited & owners, detail)
        for session in cited - owners:
            self.judge("fix, from other logs", session, failure, line)


def main() -> None:
    paths = Path(sys.argv[1]).glob(".claude/projects/*/*.jsonl")
    logs = sorted(map(read_log, paths), key=lambda log: log.start)
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(str(Path(sys.argv[2]).resolve()), Path(scratch), logs)
        (trial.home / "empty.jsonl").touch()
        for log in logs:
            trial.replay(log)
            trial.add(log)
        for log in logs:
            for failure in real_fixes(log):
                trial.look_up(log, failure)
    for name, count in sorted(trial.counts.items()):
        print(f"{count:6}  {name}")


if __name__ == "__main__":
    main()
