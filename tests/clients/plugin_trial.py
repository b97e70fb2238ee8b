"""Installs the plugin into the real Claude Code from this folder, alone and then beside setup."""

import os
from pathlib import Path

from clients import Client
from recall_trial import SKILL, expect_recall
from stage import Stage

REPOSITORY = Path(__file__).resolve().parents[2]
PLUGIN_TOOL = "mcp__plugin_annals_annals__task"
CONTEXT = "Your task 1 (claimed)"


def try_plugin(client: Client, stage: Stage) -> None:
    model = stage.model
    stage.environment["PATH"] = f"{Path(stage.annals).parent}{os.pathsep}{os.environ['PATH']}"
    client.run(stage, "plugin validate {folder}", folder=str(REPOSITORY))
    client.run(stage, "plugin marketplace add {folder}", folder=str(REPOSITORY))
    client.run(stage, "plugin install annals@annals")
    expect_recall(client, stage)
    assert model.requests[-1].count(SKILL) == 1, "the skill is not listed once"

    stage.ask("task", "add", "Find the narwhal")
    model.calls = [(PLUGIN_TOOL, {"action": "claim", "id": 1})]
    client.run(stage, f"--allowedTools {PLUGIN_TOOL} {client.start}", text="go")
    (task,) = stage.ask("task", "list")["tasks"]
    assert task["owner"] == stage.ask("sessions")["sessions"][0]["id"], task

    stage.ask("setup", client.host, "--yes")
    client.run(stage, client.resume, text="go")
    request = model.requests[-1]
    assert request.count(CONTEXT) == 1, f"the context was given {request.count(CONTEXT)} times"
    client.run(stage, client.start, text="go")
    offered = [tool for tool in (client.task_tool, PLUGIN_TOOL) if tool in model.requests[-1]]
    assert offered == [client.task_tool], offered
