"""How each real client is pointed at the scripted model, and what it calls its tools."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from scripted_model import SUBTASK, Call
from stage import Stage

FAILING = "ls no-such-walrus"
PATCH = "*** Begin Patch\n*** Update File: {}\n@@\n-red\n+green\n*** End Patch"


@dataclass
class Client:
    host: str
    prepare: Callable[[Stage], None]  # Its own settings and variables.
    program: str
    # Arguments. In them, {text} is the prompt and {session} the id of the newest session.
    start: str
    resume: str
    shell: Callable[[str], Call]
    edit: Callable[[str], Call]  # Of a path, from "red" to "green".
    # Each of these is empty if the client has no way to do it without a terminal.
    subagent: list[Call] = field(default_factory=list)
    fork: list[str] = field(default_factory=list)
    compact: str = ""
    # Where no command compacts: makes the context so small that `compact` does.
    shrink_context: Callable[[Stage], None] | None = None
    read: Callable[[str], Call] | None = None  # If it edits only what it has read.
    # The purposes of the requests whose tokens its log lacks.
    unlogged: tuple[str, ...] = ()
    meets_api_error: bool = False
    task_tool: str = ""  # For the trial of hooks and MCP.
    has_hooks: bool = False
    hears_prompt_hook_late: bool = False  # Only after its first call.

    def run(self, stage: Stage, arguments: str, may_fail: bool = False, **values: str) -> str:
        words = [word.format(**values) for word in shlex.split(arguments)]
        return stage.run(str(stage.modules / self.program), *words, may_fail=may_fail)


def prepare_claude(stage: Stage) -> None:
    stage.environment |= {
        "ANTHROPIC_API_KEY": "none",
        "ANTHROPIC_BASE_URL": stage.model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def prepare_codex(stage: Stage, model: str = "scripted") -> None:
    settings = f"""model = "{model}"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.mock]
name = "mock"
base_url = "{stage.model.url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""
    stage.write(".codex/config.toml", settings)
    stage.environment["MOCK_KEY"] = "none"


def prepare_gemini(stage: Stage, compression_threshold: float = 0.5) -> None:
    settings = {
        "model": {"compressionThreshold": compression_threshold},
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    stage.write(".gemini/settings.json", settings)
    stage.environment |= {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": stage.model.url}


def prepare_pi(stage: Stage, reserved_tokens: int = 16384) -> None:
    provider = {"baseUrl": f"{stage.model.url}/v1", "api": "openai-completions", "apiKey": "none"}
    provider |= {"models": [{"id": "scripted"}]}
    stage.write(".pi/agent/models.json", {"providers": {"mock": provider}})
    settings = {
        "defaultProvider": "mock",
        "defaultModel": "scripted",
        "compaction": {"reserveTokens": reserved_tokens, "keepRecentTokens": 1},
    }
    stage.write(".pi/agent/settings.json", settings)
    stage.environment["PI_OFFLINE"] = "1"


def prepare_copilot(stage: Stage) -> None:
    stage.environment |= {
        "COPILOT_PROVIDER_BASE_URL": f"{stage.model.url}/v1",
        "COPILOT_MODEL": "scripted",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
    }


def prepare_qwen(stage: Stage) -> None:
    settings = {
        "security": {"auth": {"selectedType": "openai"}},
        "privacy": {"usageStatisticsEnabled": False},
        "memory": {"enableManagedAutoMemory": False},
    }
    stage.write(".qwen/settings.json", settings)
    stage.environment |= {
        "OPENAI_BASE_URL": f"{stage.model.url}/v1",
        "OPENAI_API_KEY": "none",
        "OPENAI_MODEL": "scripted",
    }


def prepare_kimi(stage: Stage) -> None:
    stage.environment |= {
        "KIMI_MODEL_BASE_URL": f"{stage.model.url}/v1",
        "KIMI_MODEL_API_KEY": "none",
        "KIMI_MODEL_NAME": "scripted",
        "KIMI_MODEL_PROVIDER_TYPE": "openai",
        "KIMI_DISABLE_TELEMETRY": "1",
    }


def prepare_grok(stage: Stage) -> None:
    settings = f"""[cli]
auto_update = false

[models]
default = "scripted"

[model.scripted]
model = "scripted"
base_url = "{stage.model.url}/v1"
api_key = "none"
api_backend = "chat_completions"
"""
    stage.write(".grok/config.toml", settings)


def prepare_opencode(stage: Stage, name: str = "opencode", context: int = 200000) -> None:
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{stage.model.url}/v1", "apiKey": "none"},
        "models": {"scripted": {"limit": {"context": context, "output": 1000}}},
    }
    settings = {"model": "mock/scripted", "permission": {"*": "allow"}}
    stage.write(f".config/{name}/{name}.json", settings | {"provider": {"mock": provider}})


def prepare_cline(stage: Stage) -> None:
    arguments = f"auth -p openai-compatible -k none -m scripted -b {stage.model.url}/v1"
    CLIENTS["cline"].run(stage, arguments)


def prepare_openclaw(stage: Stage) -> None:
    model = {"id": "scripted", "name": "scripted", "compat": {"supportsUsageInStreaming": True}}
    provider = {"baseUrl": f"{stage.model.url}/v1", "apiKey": "none", "api": "openai-completions"}
    defaults = {"model": {"primary": "mock/scripted"}, "workspace": str(stage.project)}
    models = {"providers": {"mock": provider | {"models": [model]}}}
    stage.write(".openclaw/openclaw.json", {"agents": {"defaults": defaults}, "models": models})


def prepare_hermes(stage: Stage) -> None:
    model = {"default": "scripted", "provider": "custom", "context_length": 128000}
    model |= {"base_url": f"{stage.model.url}/v1", "api_key": "none"}
    # As lines, which is the form that setup can add to.
    stage.write(".hermes/config.yaml", f"model: {json.dumps(model)}\nhooks_auto_accept: true\n")


def replacement(tool: str, path_name: str, old: str, new: str) -> Callable[[str], Call]:
    return lambda path: (tool, {path_name: path, old: "red", new: "green"})


def listed_edit(path: str) -> Call:
    return ("edit", {"path": path, "edits": [{"oldText": "red", "newText": "green"}]})


def shell(tool: str) -> Callable[[str], Call]:
    return lambda command: (tool, {"command": command, "description": "Look"})


def script(tool: str, argument: object) -> Call:
    return ("exec", f"const result = await tools.{tool}({json.dumps(argument)}); text(result);")


DELEGATION = {"description": "Count", "prompt": SUBTASK}
CLAUDE = "--allowedTools Bash Read Edit Agent mcp__annals --permission-mode default"
CODEX = (
    "exec --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox"
    " --dangerously-bypass-hook-trust"
)
SPAWN: Call = ("multi_agent_v1/spawn_agent", {"message": SUBTASK})
GEMINI = "--yolo -m gemini-2.5-flash"

CLIENTS = {
    "claude": Client(
        "claude",
        prepare_claude,
        "@anthropic-ai/claude-code-linux-x64/claude",
        start=f"{CLAUDE} -p {{text}}",
        resume=f"{CLAUDE} --continue -p {{text}}",
        shell=shell("Bash"),
        edit=replacement("Edit", "file_path", "old_string", "new_string"),
        subagent=[("Agent", DELEGATION | {"subagent_type": "general-purpose"})],
        fork=[f"{CLAUDE} --continue --fork-session -p {{text}}"],
        compact=f"{CLAUDE} --continue -p /compact",
        read=lambda path: ("Read", {"file_path": path}),
        meets_api_error=True,
        unlogged=("compaction",),
        task_tool="mcp__annals__task",
        has_hooks=True,
    ),
    "codex": Client(
        "codex",
        prepare_codex,
        ".bin/codex",
        start=f"{CODEX} {{text}}",
        resume=f"{CODEX} resume --last {{text}}",
        shell=lambda command: ("exec_command", {"cmd": command}),
        edit=lambda path: ("exec_command", {"cmd": f"apply_patch <<'E'\n{PATCH.format(path)}\nE"}),
        subagent=[SPAWN, ("exec_command", {"cmd": "sleep 4"})],
        compact=f"{CODEX} -c model_auto_compact_token_limit=15000 resume {{session}} {{text}}",
        fork=[f"{CODEX} fork {{session}} {{text}}"],
        meets_api_error=True,
        task_tool="mcp__annals/task",
        has_hooks=True,
    ),
    "gemini": Client(
        "gemini",
        prepare_gemini,
        ".bin/gemini",
        start=f"{GEMINI} -p {{text}}",
        resume=f"{GEMINI} --resume latest -p {{text}}",
        shell=shell("run_shell_command"),
        edit=lambda path: (
            "replace",
            {"file_path": path, "old_string": "red", "new_string": "green", "instruction": "Paint"},
        ),
        subagent=[("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})],
        compact=f"{GEMINI} --resume latest -p {{text}}",
        shrink_context=lambda stage: prepare_gemini(stage, compression_threshold=0.0001),
        unlogged=("compaction",),
        task_tool="mcp_annals_task",
        has_hooks=True,
    ),
    "pi": Client(
        "pi",
        prepare_pi,
        ".bin/pi",
        start="-p {text}",
        resume="--continue -p {text}",
        shell=lambda command: ("bash", {"command": command}),
        edit=listed_edit,
        fork=["--fork {session} -p {text}"],
        compact="--continue -p {text}",
        shrink_context=lambda stage: prepare_pi(stage, reserved_tokens=115000),
    ),
    "copilot": Client(
        "copilot",
        prepare_copilot,
        ".bin/copilot",
        start="--allow-all -p {text}",
        resume="--allow-all --continue -p {text}",
        shell=shell("bash"),
        edit=replacement("edit", "path", "old_str", "new_str"),
        subagent=[("task", DELEGATION | {"agent_type": "general-purpose", "name": "count"})],
        compact="--allow-all --continue -p /compact",
        task_tool="annals-task",
        has_hooks=True,
    ),
    "qwen": Client(
        "qwen",
        prepare_qwen,
        ".bin/qwen",
        start="--yolo -p {text}",
        resume="--yolo --continue -p {text}",
        shell=shell("run_shell_command"),
        edit=replacement("edit", "file_path", "old_string", "new_string"),
        subagent=[("agent", DELEGATION | {"run_in_background": False})],
        fork=["--yolo --continue --fork-session -p {text}"],
        compact="--yolo --continue -p /compress",
        read=lambda path: ("read_file", {"file_path": path}),
        unlogged=("compaction",),
        meets_api_error=True,
        task_tool="mcp__annals__task",
        has_hooks=True,
    ),
    "kimi": Client(
        "kimi",
        prepare_kimi,
        ".bin/kimi",
        start="-p {text}",
        resume="--continue -p {text}",
        shell=shell("Bash"),
        edit=replacement("Edit", "path", "old_string", "new_string"),
        subagent=[("Agent", DELEGATION)],
        fork=["fork --yes", "--session {session} -p {text}"],
        compact="--continue -p {text}",
        shrink_context=lambda stage: stage.environment.update(KIMI_MODEL_MAX_CONTEXT_SIZE="26000"),
        read=lambda path: ("Read", {"path": path}),
        meets_api_error=True,
        has_hooks=True,
    ),
    "grok": Client(
        "grok",
        prepare_grok,
        ".bin/grok",
        start="--always-approve -p {text}",
        resume="--always-approve --continue -p {text}",
        shell=shell("run_terminal_command"),
        edit=replacement("search_replace", "file_path", "old_string", "new_string"),
        subagent=[("spawn_subagent", DELEGATION | {"background": False})],
        fork=["--always-approve --continue --fork-session -p {text}"],
        compact="--always-approve --continue -p /compact",
        unlogged=("compaction",),
        meets_api_error=True,
        hears_prompt_hook_late=True,
        has_hooks=True,
    ),
    "opencode": Client(
        "opencode",
        prepare_opencode,
        "opencode-linux-x64/bin/opencode",
        start="run {text}",
        resume="run --continue {text}",
        shell=lambda command: ("bash", {"command": command}),
        edit=replacement("edit", "filePath", "oldString", "newString"),
        subagent=[("task", DELEGATION | {"subagent_type": "general"})],
        fork=["run --continue --fork {text}"],
        compact="run --continue {text}",
        shrink_context=lambda stage: prepare_opencode(stage, context=22000),
    ),
    "cline": Client(
        "cline",
        prepare_cline,
        "@cline/cli-linux-x64/bin/cline",
        start="--act --auto-approve true {text}",
        resume="",
        shell=lambda command: ("run_commands", {"commands": [command]}),
        edit=replacement("editor", "path", "old_text", "new_text"),
        subagent=[("spawn_agent", {"systemPrompt": "Help", "task": SUBTASK})],
    ),
    "openclaw": Client(
        "openclaw",
        prepare_openclaw,
        ".bin/openclaw",
        start="agent --local --agent main --message {text}",
        resume="",
        shell=lambda command: ("exec", {"command": command}),
        edit=listed_edit,
    ),
    "hermes": Client(
        "hermes",
        prepare_hermes,
        "../hermes/bin/hermes",
        start="chat --yolo -Q -q {text}",
        resume="chat --yolo -Q -c -q {text}",
        shell=lambda command: ("terminal", {"command": command}),
        edit=replacement("patch", "path", "old_string", "new_string"),
        has_hooks=True,
        # Its subagents run in the background, and a headless run does not wait for them.
    ),
}
CLIENTS["kilo"] = replace(
    CLIENTS["opencode"],
    host="kilo",
    prepare=lambda stage: prepare_opencode(stage, "kilo"),
    program="@kilocode/cli-linux-x64/bin/kilo",
    shrink_context=lambda stage: prepare_opencode(stage, "kilo", context=22000),
)
CLIENTS["codex-scripts"] = replace(
    CLIENTS["codex"],
    # Codex knows this model as one that calls tools only from scripts.
    prepare=lambda stage: prepare_codex(stage, "gpt-6.1-sol"),
    subagent=[
        ("collaboration/spawn_agent", {"task_name": "a", "message": SUBTASK, "fork_turns": "none"}),
        ("collaboration/wait_agent", {"timeout_ms": 10000}),
    ],
    shell=lambda command: script("exec_command", {"cmd": command}),
    edit=lambda path: script("apply_patch", PATCH.format(path)),
    task_tool="",
    has_hooks=False,
)
