"""Has a real agent solve a problem, and asks about it again in a new session."""

from clients import Client
from stage import Stage

RECALL = "Annals: earlier work in this project may bear on this prompt"
SKILL = "Look up what coding agents did"
PROBLEM = "The zeppelin manifest parser drops ballast rows whenever the gondola checksum overflows"
SOLUTION = (
    "The zeppelin manifest parser dropped ballast rows because the gondola checksum overflows "
    "sixteen bits. I widened the checksum, and the ballast rows are kept now."
)
AGAIN = "Why does the zeppelin manifest parser drop ballast rows if the gondola checksum overflows?"


def expect_recall(client: Client, stage: Stage) -> None:
    model = stage.model
    model.reply = SOLUTION
    client.run(stage, client.start, text=PROBLEM)
    assert RECALL not in model.requests[-1], "something was recalled from an empty history"
    model.reply = ""
    stage.ask("index")
    (earlier,) = stage.ask("sessions")["sessions"]

    model.calls = [client.shell("echo 7")] if client.hears_prompt_hook_late else []
    client.run(stage, client.start, text=AGAIN)
    request = model.requests[-1]
    assert request.count(RECALL) == 1, f"recalled {request.count(RECALL)} times"
    recalled = request.partition(RECALL)[2]
    assert earlier["id"][:8] in recalled and "sixteen bits" in recalled, recalled[:999]
    assert not stage.ask("search", "--literal", RECALL)["hits"], "the recalled lines were indexed"


def try_recall(client: Client, stage: Stage) -> str:
    # Some clients run the hooks of these two as well.
    for host in dict.fromkeys([client.host, "claude", "cursor", "vscode"]):
        stage.ask("setup", host, "--yes")
    expect_recall(client, stage)
    request = stage.model.requests[-1]
    # Codex may list a skill by its path alone.
    skills = request.count(SKILL) or request.count("annals/SKILL.md")
    assert skills == (client.host != "claude"), f"the skill was listed {skills} times"
    return "after the first call" if client.hears_prompt_hook_late else ""
