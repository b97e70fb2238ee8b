"""Compares the scanner with Python's parser: python_imports.py PRINT_IMPORTS [FOLDER...]

Without a folder, on some of the standard library.
"""

import ast
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path


def imports_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (node.module or "")
            yield package
            yield from (package + ("." if node.module else "") + alias.name for alias in node.names)


def imports_in_examples(source: str) -> Iterator[str]:
    """Those of doctests, which the scanner marks as it marks imports of types."""
    for statement in re.findall(r"^\s*(?:>>>|\.\.\.) +((?:from \S+ )?import [\w.*, ]+)", source, re.MULTILINE):
        yield from (f"type {name}" for name in imports_in(ast.parse(statement)))


def main(program: str, paths: list[Path]) -> int:
    names = "\n".join(map(str, paths))
    output = subprocess.run([program], input=names, capture_output=True, text=True, check=True)
    compared = different = 0
    warnings.simplefilter("ignore")
    for path, line in zip(paths, output.stdout.split("\n"), strict=False):
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            continue
        theirs, ours = set(imports_in(tree)), set(line.split("\t")[:-1])
        theirs.update(imports_in_examples(path.read_text("latin-1")))
        # The scanner also follows a text that is passed to import_module() and its kin.
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        compared += 1
        if theirs - ours or ours - theirs - texts:
            different += 1
            print(path, "missing", theirs - ours, "extra", ours - theirs - texts)
    print(f"{different} of {compared} files differ")
    return 1 if different or not compared else 0


if __name__ == "__main__":
    named = [path for folder in sys.argv[2:] for path in Path(folder).rglob("*.py")]
    sys.exit(main(sys.argv[1], named or list(Path(ast.__file__).parent.glob("*.py"))))
