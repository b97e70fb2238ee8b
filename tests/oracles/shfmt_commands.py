"""Compares the shell parser with shfmt: shfmt_commands.py PRINT_COMMANDS [HOME]

With a home, on every command in its Claude Code logs. Without, on the project's own scripts.
Both must find the same simple commands, words, redirections, here-documents and pipes.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUBSTITUTIONS = ("CmdSubst", "ProcSubst")


def logged_commands(home: Path) -> Iterator[str]:
    for log in home.glob(".claude/projects/**/*.jsonl"):
        for line in log.read_bytes().splitlines():
            if b'"name":"Bash"' not in line:
                continue
            try:
                blocks = json.loads(line)["message"]["content"]
            except (ValueError, KeyError):
                continue
            calls = [one for one in blocks if isinstance(one, dict) and one.get("name") == "Bash"]
            yield from (call["input"].get("command", "") for call in calls)


def span(node: dict) -> tuple[int, int]:
    return node["Pos"]["Offset"], node["End"]["Offset"]


def literal(node: dict, escapable: str = ".") -> str | None:
    """A word's value, if it has no expansion."""
    kind = node.get("Type")
    if kind == "Lit":
        return re.sub(rf"\\({escapable})", r"\1", node["Value"].replace("\\\n", ""))
    if kind == "SglQuoted" and not node.get("Dollar"):
        return node.get("Value", "")
    if kind not in (None, "DblQuoted"):
        return None
    parts = [literal(part, r'[$`"\\]' if kind else ".") for part in node.get("Parts", [])]
    return None if None in parts else "".join(parts)


class Theirs:
    """What shfmt's syntax tree says, in the terms of print_commands."""

    def __init__(self, source: bytes, tree: dict):
        self.source, self.commands, self.redirections, self.values = source, set(), set(), {}
        self.visit(tree, reads_pipe=False, is_captured=False)

    def visit(self, node: dict | list, reads_pipe: bool, is_captured: bool) -> None:
        if isinstance(node, list):
            for item in node:
                self.visit(item, reads_pipe, is_captured)
            return
        kind = node.get("Type")
        if kind == "BinaryCmd" and re.match(rb"\|(?!\|)", self.source[node["OpPos"]["Offset"] :]):
            self.visit(node["X"], reads_pipe, True)
            self.visit(node["Y"], True, is_captured)
            return
        if kind in ("CallExpr", "DeclClause"):
            words = node.get("Assigns", []) + node.get("Args", [])
            words = [node["Variant"], *words] if "Variant" in node else words
            self.commands.add((tuple(map(span, words)), reads_pipe, is_captured))
            self.values |= {span(word): literal(word) for word in words if "Parts" in word}
        for one in node.get("Redirs", []):
            self.redirections.add(span(one["Word"]))
        for child in node.values():
            if isinstance(child, dict | list):
                self.visit(child, reads_pipe, is_captured or kind in SUBSTITUTIONS)


def difference(source: bytes, ours: dict) -> str | None:
    done = subprocess.run(["shfmt", "--to-json"], input=source, capture_output=True, check=False)
    if done.returncode:
        return None
    theirs = Theirs(source, json.loads(done.stdout))
    if not ours["is_well_formed"]:
        return "taken for malformed"
    commands, redirections = set(), set()
    for command in ours["commands"]:
        words = command["assignments"] + command["words"]
        # To shfmt, a leading `time` is no word.
        if words and source[words[0][0] : words[0][1]] == b"time":
            words = words[1:]
        spans = tuple((begin, end) for begin, end, _ in words)
        if spans:
            commands.add((spans, command["reads_pipe"], command["is_captured"]))
        redirections |= {(begin, end) for begin, end in command["redirections"]}
        for begin, end, text in words:
            if theirs.values.get((begin, end)) not in (None, text):
                return f"the word {text!r} is {theirs.values[begin, end]!r}"
    if commands != theirs.commands:
        return f"commands: {commands ^ theirs.commands}"
    return "" if redirections == theirs.redirections else "redirections"


def main(program: str, sources: list[bytes]) -> int:
    output = subprocess.run([program], input=b"\0".join(sources), capture_output=True, check=True)
    parsed = map(json.loads, output.stdout.splitlines())
    results = [difference(source, ours) for source, ours in zip(sources, parsed, strict=True)]
    for source, result in zip(sources, results, strict=True):
        if result:
            print(result[:300], source[:300], sep="\n  ")
    refused, different = results.count(None), sum(map(bool, results))
    print(f"{different} of {len(sources) - refused} differ; shfmt refused {refused} more")
    return 1 if different or refused == len(sources) else 0


if __name__ == "__main__":
    if len(sys.argv) > 2:
        texts = {text.encode(errors="replace") for text in logged_commands(Path(sys.argv[2]))}
    else:
        files = [*ROOT.glob("scripts/*"), *ROOT.glob("tests/fixtures/shell/*")]
        texts = {path.read_bytes() for path in [*files, ROOT / "tests/release/tour.sh"]}
    sys.exit(main(sys.argv[1], sorted(text for text in texts if text and b"\0" not in text)))
