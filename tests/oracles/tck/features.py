"""Reads the openCypher TCK's scenarios, and the values in their tables."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TOKEN = re.compile(r"""\s*('(?:\\.|[^'\\])*'|`[^`]*`|-?[\d.]+(?:[eE][-+]?\d+)?|-?\w+|\S)""", re.DOTALL)


@dataclass
class Scenario:
    name: str
    setup: list[str] = field(default_factory=list)
    parameters: list[list[str]] = field(default_factory=list)
    query: str = ""
    rows: list[list[str]] = field(default_factory=list)  # The first is the header.
    is_ordered: bool = False
    ignores_list_order: bool = False
    is_invalid: bool = False


def table_in(text: str) -> list[list[str]]:
    lines = [line.strip() for line in text.splitlines() if line.strip().startswith("|")]
    cells = [re.findall(r"((?:\\.|[^|\\])*)\|", line[1:]) for line in lines]
    return [[re.sub(r"\\([|\\])", r"\1", cell.strip()) for cell in row] for row in cells]


def read_scenario(name: str, text: str, graphs: Path) -> Scenario:
    scenario = Scenario(name)
    for step in re.split(r"^ *(?:Given|And|When|Then) ", text, flags=re.MULTILINE)[1:]:
        block = textwrap.dedent(step.split('"""')[1]) if '"""' in step else step.partition(":")[2]
        if named := re.match(r"the (\S+) graph", step):
            scenario.setup.append((graphs / named[1] / f"{named[1]}.cypher").read_text())
        elif "having executed" in step:
            scenario.setup.append(block)
        elif step.startswith("parameters are"):
            scenario.parameters = table_in(step)
        elif step.startswith("executing query"):
            scenario.query = block
        elif step.startswith("executing control query"):
            break
        elif step.startswith("the result should be"):
            scenario.rows = table_in(step)
            scenario.is_ordered = "in order" in step
            scenario.ignores_list_order = "ignoring element order" in step
        scenario.is_invalid |= "should be raised" in step
    return scenario


def scenarios_in(tck: Path) -> Iterator[Scenario]:
    for path in sorted(tck.glob("features/**/*.feature")):
        text = re.sub(r"^ *#.*\n", "", path.read_text(), flags=re.MULTILINE)
        background, *parts = re.split(r"^ *Scenario(?: Outline)?: ", text, flags=re.MULTILINE)
        for part in parts:
            steps, _, examples = part.partition("Examples:")
            header, *rows = table_in(examples) or [[], []]
            for row in rows:
                filled = background + steps
                for key, value in zip(header, row, strict=True):
                    filled = filled.replace(f"<{key}>", value)
                name = f"{path.relative_to(tck / 'features')} {part.split()[0]}"
                yield read_scenario(name, filled, tck / "graphs")


class ValueReader:
    """As `annals query --json` writes them: an entity has a _type, and a path is a list."""

    def __init__(self, text: str) -> None:
        self.tokens = TOKEN.findall(text)[::-1]

    def take(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def entity(self, end: str) -> dict[str, Any]:
        labels = []
        while self.take(":"):
            labels.append(self.tokens.pop())
        properties = self.value() if self.tokens[-1] == "{" else {}
        self.take(end)
        return {"_type": ":".join(labels), **properties}

    def items(self, end: str, has_names: bool) -> list[Any]:
        items = []
        while not self.take(end):
            name = self.tokens.pop().strip("`") if has_names else None
            self.take(":")
            items.append((name, self.value()) if has_names else self.value())
            self.take(",")
        return items

    def path(self) -> list[Any]:
        parts = [self.value()]
        while not self.take(">"):
            for _ in range(2):
                while self.tokens[-1] in "<->":
                    self.tokens.pop()
                parts.append(self.value())
        return parts

    def value(self) -> Any:
        token = self.tokens.pop()
        if token == "(" or (token == "[" and self.tokens[-1] == ":"):
            return self.entity(")" if token == "(" else "]")
        if token in "[{<":
            if token == "<":
                return self.path()
            return self.items("]", False) if token == "[" else dict(self.items("}", True))
        if token.startswith("'"):
            escapes = {"n": "\n", "t": "\t"}
            return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), token[1:-1])
        if token in ("true", "false", "null"):
            return {"true": True, "false": False, "null": None}[token]
        return int(token) if re.fullmatch(r"-?\d+", token) else float(token)
