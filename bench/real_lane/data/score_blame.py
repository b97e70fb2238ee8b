"""Scores `annals blame` against git's blame and the commits' checkpoint trailers.

usage: score_blame.py HOME PROGRAM

HOME is laid out by the real lane. Annals runs with no git on its PATH, so it can see no
trailer and no date. Prints a figure and its name on each line.
"""
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SHORTEST_LINE = 25


def git(folder: Path, *words: str) -> str:
    command = ["git", "-c", "safe.directory=*", "-C", str(folder), *words]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout


def written_texts(value: Any) -> Iterator[str]:
    """Each string in a call's arguments, but for the text that an edit replaces."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from written_texts(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name != "old_string":
                yield from written_texts(item)


def lines_held_by(log: Path) -> set[str]:
    """The lines that the session's edits and commands hold, and those of its subagents."""
    held: set[str] = set()
    for line in log.read_text(errors="replace").split("\n"):
        if '"tool_use"' not in line:
            continue
        try:
            record = json.loads(line)
        except ValueError:
            continue
        echoed = record.get("data", {}).get("message", {})
        content = (record.get("message") or echoed.get("message") or {}).get("content")
        for block in content if isinstance(content, list) else []:
            if block.get("name") in ("Edit", "MultiEdit", "Write", "Bash"):
                for text in written_texts(block.get("input")):
                    held.update(piece.strip() for piece in text.split("\n"))
    return held


def commits_of_lines(work: Path, path: str) -> Iterator[tuple[str, str]]:
    commit = ""
    for line in git(work, "blame", "--porcelain", "--", path).split("\n"):
        if re.match(r"[0-9a-f]{40} ", line):
            commit = line[:40]
        elif line.startswith("\t"):
            yield commit, line.strip()


def score(home: Path, name: str, program: str, scratch: Path) -> Counter[str]:
    work = home / "work" / name
    sessions_of: dict[str, list[str]] = json.loads((home / f"{name}.commits.json").read_text())
    named = {session for sessions in sessions_of.values() for session in sessions}
    held = {log.stem: lines_held_by(log) for log in home.glob(".claude/projects/*/*.jsonl") if log.stem in named}
    changed = git(work, "log", "-z", "--no-walk", "--format=", "--name-only", *sessions_of).split("\0")
    counts: Counter[str] = Counter()
    for path in sorted({path for path in changed if (work / path).is_file()}):
        done = subprocess.run([program, "--json", "--store", str(scratch), "blame", "--", path], cwd=work,
                              env={"HOME": str(home), "PATH": str(scratch)}, capture_output=True, check=False)
        answers = json.loads(done.stdout).get("lines", [])
        for answer, (commit, text) in zip(answers, commits_of_lines(work, path), strict=False):
            right = sessions_of.get(commit)
            if len(text) < SHORTEST_LINE or not right:
                continue
            is_right = answer["session"] in right
            is_held = any(text in held.get(session, ()) for session in right)
            counts.update(held=is_held, found=is_held and is_right, named=bool(answer["session"]), right=is_right)
            counts.update(named_of_held=is_held and bool(answer["session"]))
    return counts


def main() -> None:
    home, program = Path(sys.argv[1]).resolve(), str(Path(sys.argv[2]).resolve())
    for listing in sorted(home.glob("*.commits.json")):
        name = listing.name.removesuffix(".commits.json")
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run([program, "--store", scratch, "index"], env={"HOME": str(home)}, capture_output=True, check=True)
            counts = score(home, name, program, Path(scratch))
        print(counts["held"], f"Blame in {name}: lines that the right session's log holds")
        for part, whole, what in (("found", "held", "of those, % given to that session"),
                                  ("right", "named", "% of the sessions named that are right"),
                                  ("found", "named_of_held", "the same, on the lines that its log holds")):
            if counts[whole]:
                print(f"{100 * counts[part] / counts[whole]:.1f}", f"Blame in {name}: {what}")


if __name__ == "__main__":
    main()
