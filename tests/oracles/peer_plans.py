"""Compares plans with what Jest or Vitest selected in a public repository.

Usage: peer_plans.py ANNALS CASES.json CHECKOUT, with the checkout at the cases' commit.
"""

import json
import sys
from pathlib import Path

from planning import plan_with_change


def main(annals: str, cases: Path, checkout: Path) -> int:
    recorded = json.loads(cases.read_text())
    ours = theirs = misses = 0
    for case in recorded["cases"]:
        plan = plan_with_change(annals, checkout, case["changed"])
        wanted = recorded["all_tests"] if case.get("peer_unsafe") else case["tests"]
        missed = set(wanted) - set(plan["tests"])
        misses += len(missed)
        if case["changed"].startswith("src/"):
            ours += len(plan["tests"])
            theirs += len(case["tests"])
        print(f"{case['changed']}: {len(plan['tests'])}, peer {len(case['tests'])}", *missed)
    print(f"{misses} missed; for source files {ours} selected, and {theirs} by the peer")
    return 1 if misses or ours > 1.1 * theirs else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
