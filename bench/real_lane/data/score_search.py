"""Scores how `annals search` ranks sessions, beside SQLite's FTS5 with its Porter stemmer.

usage: score_search.py HOME PROGRAM [--models DIR] [--locomo locomo10.json] [--store DIR]

HOME is laid out by the real lane, and questions.json is beside this script. Every third question
is held out: no weight was fitted on it. Prints a figure and its name on each line.
"""
import argparse
import json
import re
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

STOP_WORDS = set("a an and are as at be by did do does for from had has have how i in is it of on or "
                 "that the their to was we were what when where which who why with".split())
Ranker = Callable[["Question"], list[str]]


@dataclass
class Question:
    text: str
    workspace: Path
    sessions: set[str]


@dataclass
class Annals:
    program: str
    home: Path
    store: Path

    def run(self, *words: str) -> str:
        command = [self.program, "--json", "--store", str(self.store), *words]
        return subprocess.run(command, env={"HOME": str(self.home), "PATH": "/usr/bin:/bin"}, text=True,
                              capture_output=True, check=True).stdout

    def ranker(self, *flags: str) -> Ranker:
        def rank(question: Question) -> list[str]:
            answer = json.loads(self.run("search", *flags, "--workspace", str(question.workspace), "--", question.text))
            return [hit["session"] for hit in answer["hits"]]
        return rank


def fts5_ranker(annals: Annals, workspaces: set[Path]) -> Ranker:
    """One row an event, with the same text that Annals searches. Any word may match."""
    tables = {}
    for workspace in workspaces:
        table = tables[workspace] = sqlite3.connect(":memory:")
        table.execute("CREATE VIRTUAL TABLE events USING fts5(text, session UNINDEXED, tokenize='porter unicode61')")
        session = ""
        for record in json.loads(annals.run("export", "--workspace", str(workspace)))["records"]:
            if record["kind"] == "session":
                session = record["id"]
            elif record.get("text"):
                table.execute("INSERT INTO events VALUES (?, ?)", (record["text"], session))

    def rank(question: Question) -> list[str]:
        words = [word for word in re.findall(r"\w+", question.text.lower()) if word not in STOP_WORDS]
        query = " OR ".join(f'"{word}"' for word in words)
        rows = tables[question.workspace].execute(
            "SELECT session FROM events WHERE events MATCH ? ORDER BY rank LIMIT 200", (query,))
        return [session for (session,) in rows]
    return rank


def real_questions(home: Path) -> list[Question]:
    listed = json.loads(Path(__file__).with_name("questions.json").read_text())
    questions = [Question(one["question"], home / "work" / one["repo"].split("/")[1], set(one["sessions"]))
                 for one in listed if one["sessions"]]
    return [question for question in questions if question.workspace.is_dir()]


def write_conversation(log: Path, workspace: Path, turns: list[dict[str, Any]], start: datetime, first: str) -> None:
    """As a Claude Code log, in which the first speaker gives the prompts."""
    with log.open("w") as lines:
        for number, turn in enumerate(turns):
            role = "user" if turn["speaker"] == first else "assistant"
            text = f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".strip()
            record = {"parentUuid": None, "type": role, "uuid": f"{log.stem}-{number}", "sessionId": log.stem,
                      "cwd": str(workspace), "timestamp": f"{(start + timedelta(seconds=number)).isoformat()}Z",
                      "message": {"role": role, "content": text}}
            print(json.dumps(record), file=lines)


def lay_out_locomo(source: Path, home: Path) -> list[Question]:
    """A workspace for each conversation. The right sessions are those of the evidence."""
    questions = []
    for sample in json.loads(source.read_text()):
        name, talk = sample["sample_id"], sample["conversation"]
        workspace, logs = home / "work" / name, home / ".claude/projects" / name
        workspace.mkdir(parents=True, exist_ok=True)
        logs.mkdir(parents=True, exist_ok=True)
        for key in filter(re.compile(r"session_\d+").fullmatch, talk):
            start = datetime.strptime(talk[f"{key}_date_time"], "%I:%M %p on %d %B, %Y")
            write_conversation(logs / f"{name}-{key}.jsonl", workspace, talk[key], start, talk["speaker_a"])
        for asked in sample["qa"]:
            sessions = {f"{name}-session_{number}" for number in re.findall(r"D(\d+):", " ".join(asked["evidence"]))}
            if sessions:
                questions.append(Question(asked["question"], workspace, sessions))
    return questions


def report(name: str, questions: list[Question], rank: Ranker) -> None:
    ranked = [list(dict.fromkeys(rank(question))) for question in questions]
    for part, every in (("all", slice(None)), ("held out", slice(2, None, 3))):
        pairs = list(zip(questions, ranked, strict=True))[every]
        for within in (1, 5):
            found = sum(bool(question.sessions & set(sessions[:within])) for question, sessions in pairs)
            print(f"{100 * found / len(pairs):.1f} {name}, {part} ({len(pairs)}): % with a right session in the first {within}",
                  flush=True)


def score(name: str, annals: Annals, questions: list[Question], models: str | None) -> None:
    if not questions:
        return
    annals.run("index")
    report(f"{name} by FTS5", questions, fts5_ranker(annals, {question.workspace for question in questions}))
    report(f"{name} by words", questions, annals.ranker("--words"))
    if models:
        annals.run("model", "install", "--from", models, "--yes")
        annals.run("index")
        report(f"{name} with the model", questions, annals.ranker())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("program", type=Path)
    parser.add_argument("--models", help="a folder for `annals model install --from`")
    parser.add_argument("--locomo", type=Path, help="data/locomo10.json of snap-research/locomo")
    parser.add_argument("--store", type=Path, help="one to use for HOME, in place of a new one")
    given = parser.parse_args()
    program, home = str(given.program.resolve()), given.home.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        score("Questions", Annals(program, home, given.store or scratch / "store"), real_questions(home), given.models)
        if given.locomo:
            questions = lay_out_locomo(given.locomo, scratch / "locomo")
            score("LoCoMo", Annals(program, scratch / "locomo", scratch / "locomo-store"), questions, given.models)


if __name__ == "__main__":
    main()
