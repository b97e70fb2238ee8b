"""LadybugDB, in-process, behind the protocol of bench/harness/driver.hpp."""

import faulthandler
import json
import re
import sys
import time
from typing import Any

import ladybug

Json = dict[str, Any]


def declarations(files: list[Json]) -> list[str]:
    nodes: list[str] = []
    edges: dict[str, list[str]] = {}
    for file in files:
        columns = [
            f"`{column['name']}` {'INT64' if column['is_number'] else 'STRING'}"
            for column in file["columns"]
        ]
        if "from" in file:
            ends = f"FROM {file['from']['type']} TO {file['to']['type']}"
            edges.setdefault(file["type"], columns).insert(0, ends)
        else:
            nodes.append(
                f"CREATE NODE TABLE {file['type']}({', '.join(columns)}, PRIMARY KEY(id))"
            )
    return nodes + [
        f"CREATE REL TABLE {name}({', '.join(parts)})" for name, parts in edges.items()
    ]


class Driver:
    def __init__(self, folder: str) -> None:
        self.database = ladybug.Database(folder + "/ladybug", buffer_pool_size=4 << 30)
        self.connection = ladybug.Connection(self.database)
        self.prepared: dict[str, Any] = {}

    def load(self, files: list[Json]) -> Json:
        started = time.perf_counter()
        for declaration in declarations(files):
            self.connection.execute(declaration)
        for file in files:
            options = "HEADER=true, DELIM='|', AUTO_DETECT=false, QUOTE='\x01'"
            if "from" in file:
                options += f", FROM='{file['from']['type']}', TO='{file['to']['type']}'"
            path = json.dumps(file["path"], ensure_ascii=False)
            self.connection.execute(f"COPY {file['type']} FROM {path} ({options})")
        self.connection.execute("CHECKPOINT")
        return {"ms": (time.perf_counter() - started) * 1000}

    def ask(self, query: str, requests: list[Json]) -> Json:
        if query not in self.prepared:
            # It has no supertypes, but a node may be of several tables.
            own = re.sub(r":Message\b", ":Post:Comment", query)
            self.prepared[query] = self.connection.prepare(own, requests[0])
        statement = self.prepared[query]
        started = time.perf_counter()
        answers = [
            self.connection.execute(statement, request).get_all()
            for request in requests
        ]
        return {"ms": (time.perf_counter() - started) * 1000, "answers": answers}

    def ask_within(self, limit_ms: int, query: str, requests: list[Json]) -> Json:
        self.connection.set_query_timeout(limit_ms)
        # Not all of its operators heed that.
        faulthandler.dump_traceback_later(1.5 * limit_ms / 1000, exit=True)
        try:
            return self.ask(query, requests)
        except RuntimeError as error:
            if "Interrupted" not in str(error):
                raise
            return {"error": f"it does not finish in {limit_ms / 1000:g} s"}
        finally:
            faulthandler.cancel_dump_traceback_later()
            self.connection.set_query_timeout(0)

    def answer(self, request: Json) -> Json:
        try:
            if "load" in request:
                return self.load(request["load"])
            query, requests = request["query"], request["parameters"]
            if limit_ms := request.get("limit_ms"):
                return self.ask_within(limit_ms, query, requests)
            return self.ask(query, requests)
        except RuntimeError as error:
            return {"error": str(error)}


def main() -> None:
    if sys.argv[1] == "--version":
        print(ladybug.__version__)
        return
    driver = Driver(sys.argv[1])
    for line in sys.stdin:
        # A sum of integers comes as a Decimal.
        print(json.dumps(driver.answer(json.loads(line)), default=int), flush=True)


main()
