"""Checks that Annals and Neo4j agree on the 14 published complex reads, which run unchanged.

Usage: complex_reads.py ANNALS NEO4J_PEER CHECKOUT DATA. CHECKOUT is of ldbc_snb_interactive_v1_impls.
DATA holds the small network that their parameters suit, with full-schema.toml and queries.json. Those
of its queries that use Neo4j's syntax for paths, maps and times are compared too.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snb_network import Json, Network

Rows = list[list[Any]]

LIMIT_S = 600
# By read: the columns that collect() makes from rows in no order.
UNORDERED_COLUMNS = {1: (11, 12), 12: (3,)}
ORDERED_ONLY_BY_LAST_COLUMN = 14


@dataclass
class Case:
    name: str
    query: str
    parameters: Json
    read: int = 0  # Of a published one.

    def comparable(self, rows: Rows) -> str:
        """As text, in which 1, 1.0 and true differ."""
        for row in rows:
            for column in UNORDERED_COLUMNS.get(self.read, ()):
                row[column].sort(key=json.dumps)
        if self.read == ORDERED_ONLY_BY_LAST_COLUMN:
            return json.dumps([[row[-1] for row in rows], sorted(rows)])
        return json.dumps(rows, sort_keys=True)


def parameters_in_comment(query: str) -> Json:
    comment = query[query.index("/*") : query.index("*/")]
    pairs = [(name, value) for value, name in re.findall(r"(\S+) AS (\w+)", comment)]
    pairs += re.findall(r":param (\w+): (\S+)", comment)
    return {name: json.loads(value) for name, value in pairs}


def cases_in(checkout: Path, data: Path) -> Iterator[Case]:
    others = json.loads((data / "queries.json").read_text(encoding="utf-8"))
    for read in range(1, 15):
        show = ["git", "-C", str(checkout), "show", f"HEAD:cypher/queries/interactive-complex-{read}.cypher"]
        query = subprocess.run(show, capture_output=True, text=True, check=True).stdout
        parameters = parameters_in_comment(query)
        yield Case(f"IC{read}", query, parameters, read)
        # Not all of the published parameters select rows.
        restated = next(other for other in others if other["name"].startswith(f"ic{read:02}"))
        if restated["params"] != parameters:
            yield Case(f"IC{read} with other parameters", query, restated["params"], read)
    for other in others:
        if other["name"].startswith("neo_") or re.search(r"[sS]hortestPaths?\(|datetime\(", other["query"]):
            yield Case(other["name"], other["query"], other["params"])


def run_in(home: Path, words: list[str], requests: str = "") -> subprocess.CompletedProcess[str]:
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    return subprocess.run(
        words, input=requests, env=environment, cwd=home, capture_output=True, encoding="utf-8", timeout=LIMIT_S
    )


def answers_of_annals(program: str, home: Path, cases: list[Case]) -> Iterator[Rows | str]:
    """A text is an error."""
    for words in (["create", "snb", "--schema", "schema.toml"], ["load", "snb", str(home)]):
        done = run_in(home, [program, "graph", *words])
        if done.returncode != 0:
            sys.exit(done.stderr)
    for case in cases:
        parameters = [f"--param={name}={json.dumps(value)}" for name, value in case.parameters.items()]
        done = run_in(home, [program, "--json", "query", "--graph", "snb", *parameters, "--", case.query])
        answer = json.loads(done.stdout)
        yield answer["error"]["message"] if "error" in answer else answer["rows"]


def answers_of_neo4j(program: str, network: Network, cases: list[Case]) -> list[Rows | str]:
    home = network.folder / "neo4j"
    home.mkdir()
    requests: list[Json] = [{"load": network.files_for_peer}]
    requests += [{"query": case.query, "parameters": [case.parameters]} for case in cases]
    done = run_in(home, [program, str(home)], "".join(json.dumps(request) + "\n" for request in requests))
    replies = [json.loads(line) for line in done.stdout.split("\n") if line]
    if len(replies) != len(requests) or "error" in replies[0]:
        sys.exit(f"Neo4j failed: {replies[:1]} {done.stderr}")
    return [reply["error"] if "error" in reply else reply["answers"][0] for reply in replies[1:]]


def main(annals: str, neo4j: str, checkout: Path, data: Path, home: Path) -> int:
    cases = list(cases_in(checkout, data))
    network = Network(data, home)
    ours = list(answers_of_annals(annals, home, cases))
    theirs = answers_of_neo4j(neo4j, network, cases)
    agreed = 0
    for case, got, wanted in zip(cases, ours, theirs, strict=True):
        if isinstance(got, list) and isinstance(wanted, list) and case.comparable(got) == case.comparable(wanted):
            agreed += 1
            print(f"{case.name}: the same rows ({len(got)})")
        else:
            print(f"{case.name}: DIFFERENT\n  Annals: {got}\n  Neo4j:  {wanted}")
    print(f"{agreed} of {len(cases)} agree")
    return int(agreed < len(cases))


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    program, peer, published, small_set = (Path(word).resolve() for word in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(str(program), str(peer), published, small_set, Path(scratch)))
