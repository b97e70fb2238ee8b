"""Tries Annals with real agents and a scripted model.

Usage: real_clients.py ANNALS NODE_MODULES [CLIENT...]
With KEEP_HOMES=1, the scratch homes are left for a look at their logs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from clients import CLIENTS, Client
from guard_trial import try_guard
from plugin_trial import try_plugin
from recall_trial import try_recall
from stage import Stage
from story import try_story


def passes(name: str, title: str, trial: Callable[[Client, Stage], str | None]) -> bool:
    client = CLIENTS[name]
    home = Path(tempfile.mkdtemp(prefix=f"annals-{name}-")).resolve()
    stage = Stage(sys.argv[1], Path(sys.argv[2]), home)
    try:
        client.prepare(stage)
        name += f" ({client.run(stage, '--version').strip().splitlines()[0]})"
        notes = trial(client, stage)
        print(f"{name}, {title}: passed" + (f": {notes}" if notes else ""), flush=True)
    except (AssertionError, OSError, subprocess.TimeoutExpired) as error:
        print(f"{name}, {title}: FAILED: {error}", flush=True)
        return False
    finally:
        stage.model.shutdown()
        if os.environ.get("KEEP_HOMES"):
            served = " ".join(f"{each.purpose}:{each.output}" for each in stage.model.served)
            print(f"  kept {home}; output tokens served: {served}", flush=True)
        else:
            shutil.rmtree(home, ignore_errors=True)
    return True


def main() -> int:
    names = sys.argv[3:] or list(CLIENTS)
    if unknown := set(names) - set(CLIENTS):
        sys.exit(f"no client named {', '.join(unknown)}; there are {', '.join(CLIENTS)}")
    results = [passes(name, "story", try_story) for name in names]
    hooked = [name for name in names if CLIENTS[name].task_tool]
    results += [passes(name, "hooks and MCP", try_guard) for name in hooked]
    results += [passes(name, "recall", try_recall) for name in names if CLIENTS[name].has_hooks]
    results += [passes(name, "plugin", try_plugin) for name in names if name == "claude"]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
