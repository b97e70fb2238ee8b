"""Breaks source files one at a time, runs every test, and looks for a failure outside the plan.

Usage: break_sources.py ANNALS CHECKOUT GLOB COUNT, in a checkout whose tests pass.
"""

import random
import sys
from pathlib import Path

from planning import answer_of, appended


def main(annals: str, checkout: Path, glob: str, count: int) -> int:
    shadow = [annals, "affected", "--shadow", "--json"]
    clean = answer_of(shadow, checkout)
    assert not clean["run"]["failed"], clean["run"]
    sources = sorted(str(path.relative_to(checkout)) for path in checkout.glob(glob))
    sources = [path for path in sources if "test" not in path and ".spec." not in path]
    failed = selected = missed = 0
    for source in random.Random(1).sample(sources, count):
        fault = "raise RuntimeError" if source.endswith(".py") else "throw new Error();"
        with appended(checkout / source, f"\n{fault}\n"):
            plan = answer_of(shadow, checkout)
        failed += len(plan["run"]["failed"])
        selected += len(plan["tests"])
        missed += len(plan["run"]["missed"])
        print(source, len(plan["run"]["failed"]), len(plan["tests"]), *plan["run"]["missed"])
    print(f"Of {count} x {clean['total_tests']} test files, {selected} were selected.")
    print(f"{failed} failed, {missed} of them outside the plan.")
    return 1 if missed or not failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])))
