"""Sets Annals up in a real agent, which the scripted model then leads into a loop."""

from clients import FAILING, Client
from stage import Stage

GUARD = "Annals loop guard"


def try_guard(client: Client, stage: Stage) -> None:
    ask, model = stage.ask, stage.model
    ask("setup", client.host, "--yes")
    ask("task", "add", "Find the narwhal")
    model.calls = [(client.task_tool, {"action": "claim", "id": 1})]
    model.calls += [client.shell(f"{stage.annals} task add second")] + [client.shell(FAILING)] * 3
    client.run(stage, client.start, text="go")
    told = [GUARD in request for request in model.requests]
    assert told == [False] * 5 + [True], f"the guard's message, by request: {told}"

    hits = ask("search", "no-such-walrus", "--failed")["hits"]
    assert hits and hits[0]["host"] == client.host, hits
    assert not ask("search", "--literal", GUARD)["hits"], "the guard's own message was indexed"
    claimed, added = ask("task", "list")["tasks"]
    assert claimed["owner"] == added["lead"] == hits[0]["session"], (claimed, added, hits[0])
    assert "Your task 1" not in model.requests[-1], "its own claim was echoed"

    client.run(stage, client.resume, text="go")
    assert "Your task 1 (claimed)" in model.requests[-1], "no working context after a restart"
    checkup = ask("doctor")
    assert [hook["ok"] for hook in checkup["hooks"]] == [True], checkup["hooks"]
