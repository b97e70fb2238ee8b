"""Scores what the prompt hook recalls: score_recall.py HOME PROGRAM [--show]

First each question of questions.json is the first prompt of a new session. Then the real prompts
are replayed in order, in a copy of HOME whose logs grow as they once did. --show prints what was said.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Hook:
    program: str
    home: Path
    store: Path
    shows: bool

    def run(self, *words: str, given: str = "") -> str:
        variables = {"HOME": str(self.home), "XDG_CONFIG_HOME": str(self.store.parent)}
        command = [self.program, *words, "--store", str(self.store)]
        return subprocess.run(command, env=variables, input=given, text=True, capture_output=True, check=True).stdout

    def recalled(self, prompt: str, session: str, cwd: str) -> list[str]:
        """The starts of the ids of the sessions that it names."""
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": cwd, "prompt": prompt}
        answer = self.run("hook", "claude", given=json.dumps(payload))
        text = json.loads(answer)["hookSpecificOutput"]["additionalContext"] if answer else ""
        sessions = re.findall(r"(?m)^Session (\S+),", text)
        if sessions and self.shows:
            print(f"=== {prompt[:300]!r}\n{text}", file=sys.stderr)
        return sessions


def score_questions(hook: Hook) -> None:
    hook.run("index")
    answerable: list[tuple[bool, bool]] = []
    unanswerable: list[bool] = []
    for number, question in enumerate(json.loads(Path(__file__).with_name("questions.json").read_text())):
        workspace = hook.home / "work" / question["repo"].split("/")[1]
        if not workspace.is_dir():
            continue
        named = tuple(hook.recalled(question["question"], f"question-{number}", str(workspace)))
        if question["sessions"]:
            answerable.append((bool(named), any(session.startswith(named) for session in question["sessions"])))
        else:
            unanswerable.append(bool(named))
    if not answerable:
        return
    for part, results in (("all", answerable), ("held out", answerable[2::3])):
        spoken, right = map(sum, zip(*results, strict=True))
        print(f"{100 * right / len(results):.1f} Recall, {part} ({len(results)}): % given a right session")
        print(f"{100 * right / max(spoken, 1):.1f} Recall, {part}: % right when it speaks")
    print(f"{sum(unanswerable)} Recall: of {len(unanswerable)} unanswerable prompts, those given anything")


def typed_prompt(record: dict[str, Any]) -> str:
    if record.get("type") != "user" or record.get("isMeta") or record.get("isCompactSummary"):
        return ""
    content = record["message"]["content"]
    text = content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content).strip()
    return "" if text.startswith(("<", "[Request interrupted")) else text


@dataclass(order=True)
class Piece:
    """Part of a log. A prompt's line starts one, and so does a change of the minute."""

    time: str
    log: Path
    offset: int
    size: int = 0
    prompt: str = ""
    cwd: str = ""


def pieces_of(log: Path) -> list[Piece]:
    pieces = [Piece("", log, 0)]
    for line in log.read_bytes().splitlines(keepends=True):
        try:
            record = json.loads(line)
        except ValueError:
            record = {}
        last = pieces[-1]
        time, prompt = max(record.get("timestamp", ""), last.time), typed_prompt(record)
        if prompt or time[:16] != last.time[:16]:
            pieces.append(Piece(time, log, last.offset + last.size, 0, prompt, record.get("cwd", "")))
        pieces[-1].size += len(line)
    return pieces


def replay(hook: Hook, home: Path) -> None:
    prompts = spoken = 0
    for piece in sorted(piece for log in home.glob(".claude/projects/*/*.jsonl") for piece in pieces_of(log)):
        if piece.prompt:
            hook.run("index")
            prompts += 1
            spoken += bool(hook.recalled(piece.prompt, piece.log.stem, piece.cwd))
        copy = hook.home / piece.log.relative_to(home)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with piece.log.open("rb") as source, copy.open("ab") as target:
            source.seek(piece.offset)
            target.write(source.read(piece.size))
    print(f"{100 * spoken / max(prompts, 1):.1f} Recall, real prompts in order ({prompts}): % at which it speaks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("program", type=Path)
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    program, home = str(given.program.resolve()), given.home.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        score_questions(Hook(program, home, scratch / "store", given.show))
        (scratch / "home").mkdir()
        replay(Hook(program, scratch / "home", scratch / "replay-store", given.show), home)


if __name__ == "__main__":
    main()
