"""Gives a scenario's graph, which has no schema, the schema that Annals needs.

Each label becomes a type, and each node gets a key. The scenario's own query is changed only where it
creates nodes.
"""

import json
import re

KEY = "tck_key"
NO_LABEL = "TckUnlabelled"
CLAUSES = re.compile(r"\b(CREATE|MERGE|MATCH|WITH|UNWIND|RETURN|SET|DELETE|WHERE)\b")
NODE = re.compile(r"(?<![\w)])\(\s*(\w*)((?:\s*:\w+)*)\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\})?\s*\)")
EDGE = re.compile(r"-\[\s*\w*\s*:([\w|:]+)[^\]{]*(?:\{([^}]*)\})?")


def type_of(literal: str) -> str:
    if re.match(r"""['"]""", literal):
        return "text"
    if re.match(r"true|false", literal):
        return "boolean"
    if re.match(r"date", literal):
        return "time"
    return "float" if re.match(r"-?\d*\.\d", literal) else "integer"


class TypedGraph:
    def __init__(self, setup: list[str], query: str) -> None:
        self.nodes: dict[str, dict[str, str]] = {NO_LABEL: {}}
        self.edges: dict[str, dict[str, str]] = {}
        self.setup = [self.with_keys(text) for text in setup]
        self.query = self.with_keys(query)
        # What only the query names must be declared too.
        for names, _ in EDGE.findall(query):
            for name in re.findall(r"\w+", names):
                self.edges.setdefault(name, {})
        for name in re.findall(r"[\w(]: ?([A-Z]\w*)", query):
            if name not in self.edges:
                self.nodes.setdefault(name, {})
        named = re.findall(r"\.([a-zA-Z]\w*)|[{,]\s*(\w+)\s*:", query)
        known = {name for own in [*self.nodes.values(), *self.edges.values()] for name in own}
        self.unused = sorted({dotted or in_map for dotted, in_map in named} - known)

    @staticmethod
    def note(properties: dict[str, str], text: str) -> None:
        for name, literal in re.findall(r"(?:^|,)\s*(\w+)\s*:\s*([^\s,]+)", text):
            if not literal.startswith("null") or name not in properties:
                properties[name] = type_of(literal)

    def with_keys(self, text: str) -> str:
        bound: set[str] = set()

        def keyed(node: re.Match[str]) -> str:
            name, labels, properties = node[1], node[2].strip(), node[3] or ""
            if name and name in bound:
                return node[0]
            bound.add(name)
            self.note(self.nodes.setdefault(labels[1:].split(":")[0] or NO_LABEL, {}), properties)
            fields = ", ".join(filter(None, [f"{KEY}: toInteger(rand() * 1e15)", properties.strip()]))
            return f"({name}{labels or ':' + NO_LABEL} {{{fields}}})"

        parts = CLAUSES.split(text)
        for at in range(2, len(parts), 2):
            if parts[at - 1] in ("CREATE", "MERGE"):
                for name, properties in EDGE.findall(parts[at]):
                    self.note(self.edges.setdefault(name, {}), properties)
            if parts[at - 1] == "CREATE":
                parts[at] = NODE.sub(keyed, parts[at])
            else:
                bound.update(re.findall(r"(?:\(|AS )(\w+)", parts[at]))
        return "".join(parts)

    def retype(self, message: str) -> bool:
        """Takes the type that a computed value turned out to have."""
        found = re.search(r'"(\w+)" takes integer, not (text|float|boolean)', message)
        owners = [*self.nodes.values(), *self.edges.values()]
        wrong = [own for own in owners if found and own.get(found[1]) == "integer"]
        for own in wrong:
            own[found[1]] = found[2]
        return bool(wrong)

    def schema(self) -> str:
        def table(properties: dict[str, str]) -> str:
            return "{" + ", ".join(f'{name} = "{kind}"' for name, kind in properties.items()) + "}"

        nodes = {**self.nodes, "TckUnused": dict.fromkeys(self.unused, "integer")}
        ends = json.dumps(list(self.nodes))
        lines = [
            f'nodes.{name} = {{key = "{KEY}", properties = {table({KEY: "integer", **own})}}}'
            for name, own in nodes.items()
        ]
        lines += [
            f"edges.{name} = {{from = {ends}, to = {ends}, properties = {table(own)}}}"
            for name, own in self.edges.items()
        ]
        return "\n".join(lines)
