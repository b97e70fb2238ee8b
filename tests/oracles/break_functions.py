"""Breaks functions one at a time, and looks for a failing test that the plan left out.

Usage: break_functions.py ANNALS CHECKOUT GLOB COUNT, in a checkout whose tests pass.
Each time it runs the project's own command, and checks the plans with and without a record.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from planning import answer_of, replaced

# By extension: what comes before a function's first statement, and a statement that fails.
FAULTS = {
    ".py": (r"^( *)(?:async )?def \w+\(.*\).*:\n", "{indent}    raise RuntimeError\n"),
    ".js": (r"^( *)(?:export )?(?:async )?function .*\{\n", "throw new Error();\n"),
    ".go": (r"^()func .*\{\n", 'panic("broken")\n'),
    ".rs": (r"^( *)(?:pub\S* )?fn .*\{\n", "if true { panic!() }\n"),
}
FAULTS[".ts"] = FAULTS[".js"]


def broken_versions(checkout: Path, glob: str) -> list[tuple[Path, int, str]]:
    versions = []
    for path in sorted(checkout.glob(glob)):
        if re.search(r"test|\.spec\.|migrations", str(path.relative_to(checkout))):
            continue
        text = path.read_text()
        heading, fault = FAULTS[path.suffix]
        for found in re.finditer(heading, text, re.MULTILINE):
            start = text[: found.end()]
            broken = start + fault.replace("{indent}", found[1]) + text[found.end() :]
            versions.append((path, start.count("\n"), broken))
    return versions


def main(annals: str, checkout: Path, glob: str, count: int, record: str) -> int:
    affected = [annals, "affected", "--json", "--record-file", record]
    clean = answer_of([*affected, "--record"], checkout)
    assert clean["run"]["exit_status"] == 0, clean["run"]
    totals = dict.fromkeys(["failed", "static", "recorded", "missed"], 0)
    for path, line, broken in random.Random(1).sample(broken_versions(checkout, glob), count):
        with replaced(path, broken):
            static = answer_of([*affected, "--no-record"], checkout)
            recorded = answer_of(affected, checkout)
            run = {} if static["unjudged"] else answer_of([*affected, "--shadow"], checkout)["run"]
        failed = set(run.get("failed", []))
        missed = failed - (set(static["tests"]) & set(recorded["tests"]))
        counts = [len(failed), len(static["tests"]), len(recorded["tests"]), len(missed)]
        for name, number in zip(list(totals), counts, strict=True):
            totals[name] += number
        note = "" if run else "refused"
        print(f"{path.relative_to(checkout)}:{line}", *counts, note, *sorted(missed), flush=True)
    print(f"Of {count} x {clean['total_tests']} test files:", totals)
    return 1 if totals["missed"] or not totals["failed"] else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        annals, checkout, glob, count = sys.argv[1:]
        sys.exit(main(annals, Path(checkout), glob, int(count), f"{folder}/record"))
