"""Counts the test files that are selected for each of a checkout's last commits.

Usage: replay_commits.py ANNALS CHECKOUT COUNT [PYTEST]. It moves the checkout's HEAD.
The record is made before the first commit, and each run keeps it fresh. With a pytest that has
pytest-testmon, that tool is replayed beside it. A command in INSTALL runs after each checkout.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from planning import answer_of


def output_of(words: list[str], checkout: Path) -> str:
    return subprocess.run(words, cwd=checkout, capture_output=True, text=True, check=False).stdout


def check_out(commit: str, checkout: Path) -> None:
    output_of(["git", "checkout", commit], checkout)
    output_of(["sh", "-c", os.environ.get("INSTALL", "")], checkout)


def run_testmon(pytest: str, checkout: Path, folder: str) -> int:
    if not pytest:
        return 0
    words = ["env", f"TESTMON_DATAFILE={folder}/testmon", pytest, "--testmon", "-v"]
    return len(set(re.findall(r"^(\S+\.py)::", output_of(words, checkout), re.MULTILINE)))


def main(annals: str, checkout: Path, count: int, pytest: str, folder: str) -> None:
    log = output_of(["git", "rev-list", "--first-parent", f"-{count + 1}", "HEAD"], checkout)
    first, *commits = reversed(log.split())
    affected = [annals, "affected", "--json", "--record-file", f"{folder}/record"]
    check_out(first, checkout)
    answer_of([*affected, "--record"], checkout)
    run_testmon(pytest, checkout, folder)
    totals = [0, 0, 0, 0]
    print("commit, test files, static, recorded, testmon")
    for commit in commits:
        check_out(commit, checkout)
        change = [*affected, "--base", "HEAD~1"]
        static = answer_of([*change, "--no-record"], checkout)
        plan = answer_of(change, checkout)
        answer_of([*affected, "--record"] if plan["unjudged"] else [*change, "--run"], checkout)
        testmon = run_testmon(pytest, checkout, folder)
        counts = [plan["total_tests"], len(static["tests"]), len(plan["tests"]), testmon]
        totals = [total + number for total, number in zip(totals, counts, strict=True)]
        why = plan["reasons"][0]["message"] if plan["reasons"] else ""
        print(commit[:8], *counts, why, *plan["unjudged"], flush=True)
    print("total", *totals)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        peer = sys.argv[4] if len(sys.argv) > 4 else ""
        main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), peer, scratch)
