"""Runs the openCypher TCK, and counts its scenarios by their outcome.

Usage: run.py ANNALS OPENCYPHER_CHECKOUT [-v]. It fails if an answer is wrong, or an invalid query is
answered. With -v it also lists the refusals. Rows are compared, and a write's side effects are not.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from features import Scenario, ValueReader, scenarios_in
from typed_graph import CLAUSES, KEY, NO_LABEL, TypedGraph

WRITES = {"CREATE", "MERGE", "SET", "DELETE"}


def is_same_time(milliseconds: int, text: str) -> bool:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return False
    return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000) == milliseconds


def without_additions(value: Any) -> Any:
    if isinstance(value, list):
        return [without_additions(item) for item in value if item not in (KEY, NO_LABEL)]
    if isinstance(value, dict):
        return {name: without_additions(item) for name, item in value.items() if name != KEY}
    return "" if value == NO_LABEL else value


def are_same_items(got: list[Any], wanted: list[Any], is_ordered: bool, inner: bool) -> bool:
    if is_ordered or len(got) != len(wanted):
        return len(got) == len(wanted) and all(map(is_same, got, wanted, [inner] * len(got)))
    left = list(wanted)
    for item in got:
        place = next((at for at, other in enumerate(left) if is_same(item, other, inner)), None)
        if place is None:
            return False
        del left[place]
    return True


def is_same(got: Any, wanted: Any, are_lists_ordered: bool) -> bool:
    if isinstance(got, list) and isinstance(wanted, list):
        return are_same_items(got, wanted, are_lists_ordered, are_lists_ordered)
    if isinstance(got, dict) and isinstance(wanted, dict):
        return got.keys() == wanted.keys() and all(is_same(got[key], wanted[key], are_lists_ordered) for key in got)
    if type(got) is int and isinstance(wanted, str):
        return is_same_time(got, wanted)
    return type(got) is type(wanted) and got == wanted


class Runner:
    def __init__(self, annals: str, home: str) -> None:
        self.annals = annals
        self.home = home
        self.graphs: dict[str, str] = {}  # Their names, by their schemas and setup.

    def ask(self, *words: str) -> dict[str, Any]:
        command = [self.annals, "--json", *words]
        done = subprocess.run(command, env={"HOME": self.home}, cwd=self.home, capture_output=True, check=False)
        return json.loads(done.stdout)

    def graph_for(self, typed: TypedGraph, is_shared: bool) -> str:
        """Raises ValueError if a schema cannot hold it."""
        identity = typed.schema() + "".join(typed.setup) + ("" if is_shared else str(len(self.graphs)))
        if identity in self.graphs:
            return self.graphs[identity]
        name = f"g{len(self.graphs)}"
        self.graphs[name] = name
        Path(self.home, "schema.toml").write_text(typed.schema())
        steps = [["query", "--graph", name, "--", text] for text in typed.setup]
        for words in [["graph", "create", name, "--schema", "schema.toml"], *steps]:
            if error := self.ask(*words).get("error"):
                if typed.retype(error["message"]):
                    return self.graph_for(typed, is_shared)
                raise ValueError(error["message"])
        self.graphs[identity] = name
        return name

    def outcome(self, scenario: Scenario, writes: bool) -> tuple[str, Any]:
        typed = TypedGraph(scenario.setup, scenario.query)
        if "size(keys(" in scenario.query:
            return "no schema holds its graph", "the added key would be counted"
        try:
            graph = self.graph_for(typed, not writes)
        except ValueError as error:
            return "no schema holds its graph", error
        parameters = [f"--param={name}={json.dumps(ValueReader(text).value())}" for name, text in scenario.parameters]
        answer = self.ask("query", "--graph", graph, *parameters, "--", typed.query)
        if "error" in answer:
            return "passed" if scenario.is_invalid else "refused", answer["error"]["message"]
        if scenario.is_invalid:
            return "ACCEPTED", answer["rows"]
        header, *rows = scenario.rows or [answer["columns"]]
        wanted = [dict(zip(header, (ValueReader(cell).value() for cell in row), strict=True)) for row in rows]
        rows_of_own = [row for row in answer["rows"] if row != [KEY]]  # UNWIND keys(n) lists the added key.
        got = [dict(zip(answer["columns"], map(without_additions, row), strict=True)) for row in rows_of_own]
        is_right = are_same_items(got, wanted, scenario.is_ordered, not scenario.ignores_list_order)
        return ("passed", "") if is_right else ("WRONG", f"{got} for {wanted}")


def main(annals: str, checkout: Path, is_verbose: bool, home: str) -> int:
    runner = Runner(annals, home)
    counts: Counter[tuple[str, str]] = Counter()
    for scenario in scenarios_in(checkout / "tck"):
        writes = not WRITES.isdisjoint(CLAUSES.findall(scenario.query)) or "REMOVE" in scenario.query
        group = "temporal reads" if "temporal/" in scenario.name else "reads"
        group = "invalid" if scenario.is_invalid else "writes" if writes else group
        outcome, detail = runner.outcome(scenario, writes)
        counts[group, outcome] += 1
        if outcome.isupper() or (is_verbose and outcome != "passed"):
            print(outcome, group, scenario.name, " ".join(scenario.query.split()), "=>", detail)
    for (group, outcome), count in sorted(counts.items()):
        print(f"{group}: {count} {outcome}")
    return int(any(outcome.isupper() for _, outcome in counts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]), "-v" in sys.argv, scratch))
