"""Leads a real agent through one story, and compares Annals' counts with what the model served."""

import json
from collections import Counter

from clients import FAILING, Client
from scripted_model import API_ERROR, PROMPT, Json
from stage import Stage

TOKENS = ("input", "cache_read", "output")


def sessions(stage: Stage) -> list[Json]:
    """With their events. Those that a fork replays are listed once."""
    found: list[Json] = []
    keys = set()
    for line in stage.run(stage.annals, "export", "--all-workspaces").splitlines():
        record = json.loads(line)
        if record["kind"] == "session":
            found.append(record | {"events": []})
        elif record["key"] not in keys:
            keys.add(record["key"])
            found[-1]["events"].append(record)
    return found


class Story:
    def __init__(self, client: Client, stage: Stage) -> None:
        self.client, self.stage, self.model = client, stage, stage.model
        self.expected: Counter[str] = Counter()
        self.skipped: list[str] = []

    def say(self, arguments: str, text: str, may_fail: bool = False) -> None:
        session = ""
        if "{session}" in arguments:
            own = [each for each in sessions(self.stage) if not each.get("is_subagent")]
            session = max(own, key=lambda each: each["created"])["id"]
        self.client.run(self.stage, arguments, may_fail, text=text, session=session)
        self.expected["prompts"] += "{text}" in arguments

    def work(self) -> None:
        client, shed = self.client, self.stage.project / "shed.txt"
        shed.write_text("red\n")
        self.model.calls = [client.read(str(shed))] if client.read else []
        self.model.calls += [client.edit(str(shed)), client.shell(FAILING), *client.subagent]
        self.model.subagent_calls = [client.shell("echo 7")] if client.subagent else []
        self.say(client.start, PROMPT)
        assert shed.read_text() == "green\n", "the client did not make the edit"
        assert not self.model.calls + self.model.subagent_calls, "the client left calls unmade"
        self.expected.update(["edits", "failures", "exit codes of 2"])
        if client.subagent:
            self.expected.update(["linked subagents"])
        else:
            self.skipped.append("subagent")

    def fork(self) -> None:
        for arguments in self.client.fork:
            self.say(arguments, "Now the fence")
        if self.client.fork:
            self.expected.update(["sessions"])
        else:
            self.skipped.append("fork")

    def meet_api_error(self) -> None:
        self.model.refuses = True
        self.say(self.client.resume, "And the gate", may_fail=True)
        self.model.refuses = False
        self.expected.update(["API errors"])

    def compact(self) -> None:
        if not self.client.compact:
            self.skipped.append("compaction")
            return
        if self.client.shrink_context:
            self.client.shrink_context(self.stage)
        self.model.is_compacting = True
        self.say(self.client.compact, "Then the roof")
        purposes = [answer.purpose for answer in self.model.served]
        assert "compaction" in purposes, "the client did not compact"
        self.expected.update(["compactions"])

    def add_served(self) -> None:
        for answer in self.model.served:
            if answer.call:
                # A script is a call, and so is the one that it makes.
                self.expected["tool calls"] += 2 if isinstance(answer.call[1], str) else 1
            if answer.purpose not in self.client.unlogged:
                counts = (answer.input, answer.cached, answer.output)
                self.expected.update(dict(zip(TOKENS, counts, strict=True)))


def counts_in_annals(stage: Stage) -> Counter[str]:
    counts: Counter[str] = Counter()
    found = sessions(stage)
    ids = {session["id"] for session in found}
    # A fork may copy a subagent, which then has no events of its own.
    for session in filter(lambda each: each["events"], found):
        is_subagent = bool(session.get("is_subagent"))
        counts["linked subagents"] += is_subagent and session.get("parent") in ids
        counts["sessions"] += not is_subagent
        for event in session["events"]:
            kind, failed = event["kind"], bool(event.get("failed"))
            counts["prompts"] += kind == "prompt" and not is_subagent
            counts["tool calls"] += kind == "tool_call"
            counts["failures"] += kind == "tool_result" and failed
            counts["exit codes of 2"] += event.get("exit_code") == 2
            counts["compactions"] += kind == "compaction"
            counts["API errors"] += failed and API_ERROR in event.get("text", "")
            for edit in event.get("edits", []):
                change = (edit.get("old", "").strip(), edit.get("new", "").strip())
                counts["edits" if change == ("red", "green") else "wrong edits"] += 1
    for row in stage.ask("usage", "--all-workspaces")["rows"]:
        counts.update({name: row["tokens"][name] for name in TOKENS})
    return counts


def try_story(client: Client, stage: Stage) -> str:
    story = Story(client, stage)
    story.expected.update(["sessions"])
    # Annals catches up after each step, as it would in use.
    errors = [story.meet_api_error] if client.meets_api_error else []
    for step in [story.work, story.fork, *errors, story.compact]:
        step()
        stage.ask("index")
    story.add_served()
    counted, expected = counts_in_annals(stage), story.expected
    wrong = [
        f"{name}: {expected[name]} served, {counted[name]} counted"
        for name in sorted(expected | counted)
        if expected[name] != counted[name]
    ]
    assert not wrong, "; ".join(wrong)
    notes = [f"skipped the {step}" for step in story.skipped]
    notes += [f"its log has no tokens for the {purpose}" for purpose in client.unlogged]
    return "; ".join([", ".join(f"{count} {name}" for name, count in expected.items()), *notes])
