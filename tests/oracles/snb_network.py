"""Lays out a small social network as the published complex reads expect it.

They ask for City, Company and the like, which the files give as a column, and for Person.speaks.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SUPERTYPES = {"Place", "Organisation"}


def toml_of(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {toml_of(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    return json.dumps(value)


class Network:
    """Copies the files of `source` to `folder`, where it also writes schema.toml."""

    def __init__(self, source: Path, folder: Path) -> None:
        self.folder = folder
        self.schema = tomllib.loads((source / "full-schema.toml").read_text())
        person = self.schema["nodes"]["Person"]["properties"]
        person["speaks"] = person.pop("language")
        self.files_for_peer: list[Json] = []
        rules, self.schema["load"] = self.schema["load"], []
        for rule in rules:
            header, *lines = (source / rule["file"]).read_text(encoding="utf-8").rstrip("\n").split("\n")
            columns = header.split("|")
            if rule.get("node") == "Person":
                columns[columns.index("language")] = "speaks"
            if rule.get("node") in SUPERTYPES:
                self.add_subtypes(rule, columns, lines)
            else:
                self.add_file(rule, columns, lines)
        text = "".join(f"{name} = {toml_of(part)}\n" for name, part in self.schema.items())
        (folder / "schema.toml").write_text(text)

    def add_subtypes(self, rule: Json, columns: list[str], lines: list[str]) -> None:
        by_type: dict[str, list[str]] = {}
        for line in lines:
            by_type.setdefault(line.split("|")[columns.index("type")].capitalize(), []).append(line)
        for name, own_lines in by_type.items():
            self.schema["nodes"][name] = {"extends": rule["node"]}
            self.add_file(rule | {"file": f"{name}.csv", "node": name}, columns, own_lines)

    def add_file(self, rule: Json, columns: list[str], lines: list[str]) -> None:
        path = self.folder / Path(rule["file"]).name
        path.write_text("\n".join(["|".join(columns), *lines, ""]), encoding="utf-8")
        self.schema["load"].append(rule | {"file": path.name})
        if "node" in rule:
            described = self.node_type(rule["node"])
            types = self.schema["nodes"][described["space"]]["properties"]
        else:
            source, target = (self.node_type(end.split(".")[0]) for end in columns[:2])
            described = {"type": rule["edge"], "from": source, "to": target}
            types = self.schema["edges"][rule["edge"]].get("properties", {})
            columns = columns[2:]
        typed = [{"name": name, "is_number": types.get(name) in ("integer", "time")} for name in columns]
        self.files_for_peer.append(described | {"path": str(path), "columns": typed})

    def node_type(self, name: str) -> Json:
        return {"type": name, "space": self.schema["nodes"][name].get("extends", name)}
