"""Sets Annals up in real agents, which a scripted model then leads into a loop.

Each has a scratch home, and a proxy that refuses everything but the model on loopback.
Usage: real_clients.py ANNALS NODE_MODULES [HOST...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scripted_model import Json, ScriptedModel

FAILING = "ls no-such-walrus"
GUARD = "Annals loop guard"


@dataclass
class Client:
    prepare: Callable[[Path, str], dict[str, str]]  # Its own settings; returns its variables.
    program: str
    arguments: str
    resume: str
    shell: Callable[[str], tuple[str, Json]]
    task_tool: str


def prepare_codex(home: Path, url: str) -> dict[str, str]:
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(f"""model = "scripted"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
""")
    return {"MOCK_KEY": "none"}


def prepare_gemini(home: Path, url: str) -> dict[str, str]:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    return {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": url}


def prepare_claude(_home: Path, url: str) -> dict[str, str]:
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    return {"ANTHROPIC_API_KEY": "none", "ANTHROPIC_BASE_URL": url} | quiet


CLIENTS = {
    "codex": Client(
        prepare_codex,
        ".bin/codex",
        "exec --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox"
        " --dangerously-bypass-hook-trust",
        "resume --last",
        lambda command: ("exec_command", {"cmd": command}),
        "mcp__annals/task",
    ),
    "gemini": Client(
        prepare_gemini,
        ".bin/gemini",
        "--yolo -m gemini-2.5-flash",
        "--resume latest",
        lambda command: ("run_shell_command", {"command": command}),
        "mcp_annals_task",
    ),
    "claude": Client(
        prepare_claude,
        "@anthropic-ai/claude-code-linux-x64/claude",
        "--allowedTools Bash mcp__annals --permission-mode default",
        "--continue",
        lambda command: ("Bash", {"command": command}),
        "mcp__annals__task",
    ),
}


def try_client(host: str, annals: str, modules: Path, home: Path) -> None:
    client, model = CLIENTS[host], ScriptedModel()
    (home / "project").mkdir()
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "NO_PROXY": "127.0.0.1"}
    environment |= dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], model.url)
    environment |= client.prepare(home, model.url)

    def run(*words: str) -> str:
        done = subprocess.run(
            words,
            env=environment,
            cwd=home / "project",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
        return done.stdout

    def converse(flags: str) -> None:
        prompt = ["go"] if host == "codex" else ["-p", "go"]
        run(str(modules / client.program), *client.arguments.split(), *flags.split(), *prompt)

    def ask(*words: str) -> Json:
        return json.loads(run(annals, "--json", *words))

    ask("setup", host, "--yes")
    ask("task", "add", "Find the narwhal")
    model.calls = [(client.task_tool, {"action": "claim", "id": 1})]
    model.calls += [client.shell(f"{annals} task add second")] + [client.shell(FAILING)] * 3
    converse("")
    told = [GUARD in request for request in model.requests]
    assert told == [False] * 5 + [True], f"the guard's message, by request: {told}"

    hits = ask("search", "no-such-walrus", "--failed")["hits"]
    assert hits and hits[0]["host"] == host, hits
    assert not ask("search", "--literal", GUARD)["hits"], "the guard's own message was indexed"
    claimed, added = ask("task", "list")["tasks"]
    assert claimed["owner"] == added["lead"] == hits[0]["session"], (claimed, added, hits[0])
    assert "Your task 1" not in model.requests[-1], "its own claim was echoed"

    converse(client.resume)
    assert "Your task 1 (claimed)" in model.requests[-1], "no working context after a restart"
    checkup = ask("doctor")
    assert [hook["ok"] for hook in checkup["hooks"]] == [True], checkup["hooks"]
    print(f"{host} {run(str(modules / client.program), '--version').strip()}: passed")


if __name__ == "__main__":
    for name in sys.argv[3:] or CLIENTS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            try_client(name, sys.argv[1], Path(sys.argv[2]), Path(scratch).resolve())
