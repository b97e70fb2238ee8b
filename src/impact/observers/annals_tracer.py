"""Records the functions, files and packages that each Python test file uses.

It listens on the interpreter's trace hook, as coverage.py does, but only for calls. Tests share a
process, so what runs once for all of them is kept apart: a module's import, a fixture with a wider
scope, and whatever fills a cache.
"""

from __future__ import annotations

import builtins
import contextlib
import dis
import functools
import io
import linecache
import multiprocessing.util
import os
import re
import subprocess
import sys
import threading
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import CodeType, FrameType

CACHING_DECORATOR = re.compile(r"\s*@[\w.]*(cache|memo|lazy|once|singleton|reify)", re.IGNORECASE)
CACHE_NAME = re.compile("cache|memo(?!ry)|_instances?$|singleton", re.IGNORECASE)
STORES = {dis.opmap["STORE_SUBSCR"], dis.opmap["STORE_ATTR"]}
INSPECTS = {"__doc__", "__code__", "getdoc", "getsource", "getsourcelines", "doctest"}
TEST_TOOLS = re.compile(r"/site-packages/(_pytest|pluggy|iniconfig|xdist|execnet|coverage)/")
SOURCE_READERS = re.compile(r"importlib\._boot|linecache|tokenize|unittest/loader")
STANDARD_LIBRARY = os.path.dirname(os.__file__)
OWN_FOLDER = os.path.dirname(__file__)


class Watched:
    """Stands in for a built-in function. An audit hook would also run for each traced call."""

    def __init__(self, function: Any, action: Callable[..., None]) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.action = action

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if keywords.get("dir_fd") is None:
            self.action(*arguments, *keywords.values())
        return self.function(*arguments, **keywords)

    def __reduce__(self) -> str:
        return str(self.function.__name__)


def watch(module: Any, name: str, action: Callable[..., None]) -> None:
    function = getattr(module, name)
    setattr(module, name, Watched(function, action))
    getattr(module, name).__module__ = module.__name__
    for supported in (os.supports_fd, os.supports_dir_fd):
        if function in supported:
            supported.add(getattr(module, name))


class Usage:
    def __init__(self) -> None:
        self.seen: set[int] = set()  # Code objects, by identity: their own hash is slow.
        self.lines: dict[str, set[int]] = {}
        self.read: set[str] = set()
        self.listed: set[str] = set()
        self.inherited: set[Usage] = set()
        self.starts_process = False
        self.imports_unseen = False
        self.inspects_code = False

    def with_inherited(self) -> list[Usage]:
        found = [self]
        known = {self}
        for usage in found:
            found += usage.inherited - known
            known |= usage.inherited
        return found


class Function:
    """What a call of some code means for the record."""

    def __init__(self, code: CodeType, own_path: str) -> None:
        self.code = code  # Kept, so that no other gets its identity.
        self.own_path = own_path  # Empty unless it is the project's.
        self.is_module = code.co_name == "<module>"
        self.once: Usage | None = None  # What runs beneath it is shared by later tests.


def is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def is_standard(path: str) -> bool:
    return path.startswith(("<", STANDARD_LIBRARY, OWN_FOLDER)) and not is_installed(path)


def has_caching_decorator(code: CodeType) -> bool:
    if code.co_name.startswith("<"):
        return False
    for number in range(code.co_firstlineno, code.co_firstlineno + 30):
        line = linecache.getline(code.co_filename, number)
        if CACHING_DECORATOR.match(line):
            return True
        if line.lstrip().startswith(("def ", "async def ", "class ")):
            break
    return False


def keeps_results(code: CodeType) -> bool:
    operations = set(code.co_code[::2])
    if dis.opmap["STORE_GLOBAL"] in operations:
        return True
    stores = bool(operations & STORES) or "setdefault" in code.co_names
    return stores and any(map(CACHE_NAME.search, code.co_names + code.co_freevars))


def fills_lazily(frame: FrameType) -> bool:
    """Whether it adds to a global container, or sets an attribute that it has tested for None."""
    code = frame.f_code
    adds = "setdefault" in code.co_names or dis.opmap["STORE_SUBSCR"] in code.co_code[::2]
    if adds and any(isinstance(frame.f_globals.get(name), dict) for name in code.co_names):
        return True
    if dis.opmap["STORE_ATTR"] not in code.co_code[::2]:
        return False
    steps = list(dis.get_instructions(code))
    tested = {
        step.argval
        for step, after in zip(steps, steps[1:])  # noqa: B905
        if step.opname == "LOAD_ATTR" and ("JUMP" in after.opname or after.argrepr == "None" or after.opname == "TO_BOOL")
    }
    return any(step.opname == "STORE_ATTR" and step.argval in tested for step in steps)


def loaded_packages() -> list[str] | None:
    if sys.version_info < (3, 10):  # noqa: UP036
        return None
    loaded = {name.partition(".")[0] for name in list(sys.modules)}
    from importlib import metadata

    packages = []
    for package in metadata.distributions():
        modules = set(re.findall(r"^[^/.,]+", package.read_text("RECORD") or "", re.MULTILINE))
        if not modules or not modules.isdisjoint(loaded):
            packages.append(re.sub(r"[-_.]+", "-", package.metadata["Name"] or "").lower())
    return packages


class Tracer:
    def __init__(self, top: str) -> None:
        self.top = top + os.sep
        self.shared = Usage()  # What runs outside of any test.
        self.stack = [self.shared]
        self.tests: dict[str, Usage] = {}
        self.fixtures: dict[str, Usage] = {}
        self.modules: dict[str, Usage] = {}
        self.functions: dict[int, Function] = {}
        self.cached: set[object] = set()  # The code of functions that lru_cache wraps.
        self.own_paths: dict[str, str] = {}
        self.is_busy = False
        self.was_displaced = False
        self.hook = self.make_hook()
        self.is_listening = False
        for module in (io, os):
            watch(module, "open", functools.partial(self.note_path, "read"))
        builtins.open = io.open
        for name in ("listdir", "scandir"):
            watch(os, name, functools.partial(self.note_path, "listed"))
        for name in ("system", "fork", "execv", "execve", "posix_spawn"):
            watch(os, name, self.note_process)
        watch(subprocess, "_cleanup", self.note_process)  # Each Popen calls it.
        watch(multiprocessing.util, "spawnv_passfds", self.note_process)
        watch(functools, "update_wrapper", self.note_wrapper)
        threading.settrace(self.hook)
        self.listen(True)

    def listen(self, is_wanted: bool) -> bool:
        """Returns whether it was listening."""
        was_listening = self.is_listening
        self.was_displaced |= sys.gettrace() is not (self.hook if was_listening else None)
        self.is_listening = is_wanted
        # A debugger or coverage.py keeps the hook, and nothing is vouched for.
        if not self.was_displaced:
            sys.settrace(self.hook if is_wanted else None)
        return was_listening

    @contextlib.contextmanager
    def listening(self, is_wanted: bool) -> Iterator[None]:
        """Tracing halves Python's speed, so it is off where a runner works by itself."""
        before = self.listen(is_wanted)
        try:
            yield
        finally:
            self.listen(before)

    def make_hook(self) -> Any:
        stack = self.stack
        meet = self.meet

        # This runs for every call.
        def hook(frame: FrameType, _event: str, _argument: object) -> Any:
            return None if id(frame.f_code) in stack[-1].seen else meet(frame)

        return hook

    def own_path(self, name: str) -> str:
        if name not in self.own_paths:
            path = "" if name.startswith("<") else os.path.realpath(name)
            is_own = path.startswith(self.top) and not is_installed(path)
            self.own_paths[name] = path if is_own else ""
        return self.own_paths[name]

    def describe(self, frame: FrameType) -> Function:
        code = frame.f_code
        function = Function(code, self.own_path(code.co_filename))
        if function.is_module:
            # The main script encloses the whole run.
            if function.own_path and frame.f_globals.get("__name__") != "__main__":
                function.once = self.modules.setdefault(function.own_path, Usage())
        elif function.own_path and (code in self.cached or has_caching_decorator(code)):
            # A later call does not reach it, so its results count as its module's.
            function.once = Usage()
            self.modules.setdefault(function.own_path, Usage()).inherited.add(function.once)
        elif not is_standard(code.co_filename) and not TEST_TOOLS.search(code.co_filename):
            is_lazy = bool(function.own_path) and fills_lazily(frame)
            function.once = Usage() if is_lazy or keeps_results(code) else None
        return function

    def meet(self, frame: FrameType) -> Any:
        code = frame.f_code
        usage = self.stack[-1]
        function = self.functions.get(id(code))
        if function is None:
            self.is_busy = True
            function = self.functions[id(code)] = self.describe(frame)
            self.is_busy = False
        if code.co_name == "_gcd_import":
            frame.f_trace_lines = False
            return self.after_import
        once = function.once
        if function.own_path:
            inner = usage if once is None else once
            usage.lines.setdefault(function.own_path, set())
            if not function.is_module:
                inner.lines.setdefault(function.own_path, set()).add(code.co_firstlineno)
            inner.imports_unseen |= "__import__" in code.co_names
            if function.own_path in self.tests and not INSPECTS.isdisjoint(code.co_names):
                self.tests[function.own_path].inspects_code = True
        if once is None:
            usage.seen.add(id(code))
            return None
        if not function.is_module:
            usage.inherited.add(once)
        self.stack.append(once)
        frame.f_trace_lines = False

        def after(_frame: FrameType, event: str, _argument: object) -> Any:
            if event == "return":
                self.leave(once)
            return after

        return after

    def leave(self, usage: Usage) -> None:
        # Other threads use the same stack.
        for place in range(len(self.stack) - 1, 0, -1):
            if self.stack[place : place + 1] == [usage]:
                del self.stack[place : place + 1]
                return

    def after_import(self, _frame: FrameType, event: str, module: object) -> Any:
        """importlib.import_module() may return a module that an earlier test loaded."""
        name = vars(module).get("__file__") if isinstance(module, type(sys)) else None
        if event == "return" and isinstance(name, str) and self.own_path(name):
            self.stack[-1].lines.setdefault(self.own_path(name), set())
        return self.after_import

    def is_for_a_tool(self) -> bool:
        frame: FrameType | None = sys._getframe(1).f_back
        while frame and is_standard(frame.f_code.co_filename):
            if SOURCE_READERS.search(frame.f_code.co_filename):
                return True
            frame = frame.f_back
        return frame is None or bool(TEST_TOOLS.search(frame.f_code.co_filename))

    def note_wrapper(self, wrapper: object, wrapped: object = None, *_arguments: object) -> None:
        if type(wrapper).__name__ == "_lru_cache_wrapper":
            self.cached.add(getattr(wrapped, "__code__", None))

    def note_process(self, *_arguments: object) -> None:
        # Before any test, it is a library that looks at the system, or a worker's start.
        if self.stack[0] is not self.shared:
            self.stack[-1].starts_process = True

    def note_path(self, use: str, name: object = ".", *_arguments: object) -> None:
        if self.is_busy or not isinstance(name, (str, bytes, os.PathLike)) or self.is_for_a_tool():
            return
        # A test may have removed the working folder.
        with contextlib.suppress(OSError, TypeError):
            getattr(self.stack[-1], use).add(os.path.abspath(os.fsdecode(name)))

    def enter_test(self, path: str) -> None:
        self.listen(self.is_listening)
        self.stack[:] = [self.tests.setdefault(path, Usage())]

    def leave_test(self) -> None:
        self.stack[:] = [self.shared]

    def use_fixtures(self, names: Iterable[str]) -> None:
        self.stack[0].inherited.update(self.fixtures[name] for name in names if name in self.fixtures)

    @contextlib.contextmanager
    def shared_fixture(self, name: str) -> Iterator[None]:
        usage = self.fixtures.setdefault(name, Usage())
        self.stack.append(usage)
        try:
            yield
        finally:
            self.leave(usage)

    def as_entry(self, usage: Usage) -> dict[str, Any]:
        usages = usage.with_inherited()
        lines: dict[str, set[int]] = {}
        for part in usages:
            for path, numbers in part.lines.items():
                lines.setdefault(path, set()).update(numbers)
        read = {path for part in usages for path in part.read}
        if usage.inspects_code:
            read.update(self.modules)
        return {
            "complete": not self.was_displaced and not any(part.starts_process for part in usages),
            "imports_unseen": any(part.imports_unseen for part in usages),
            "code": [{"path": path, "lines": sorted(numbers)} for path, numbers in lines.items()],
            "read": sorted(read | {self.own_path(path) for path in read}),
            "listed": sorted({path for part in usages for path in part.listed}),
        }

    def finish(self, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Completes the tests' entries, and returns those of the modules."""
        self.listen(False)
        self.is_busy = True
        packages = loaded_packages()
        # unittest imports every test before it runs any.
        for path in self.tests:
            if not self.shared.lines.get(path):
                self.shared.lines.pop(path, None)
        for entry in entries:
            usage = self.tests.get(entry["test"], Usage())
            usage.inherited.add(self.shared)
            usage.lines.setdefault(entry["test"], set())
            entry.update(self.as_entry(usage), packages=packages)
        return [{"module": path, **self.as_entry(usage)} for path, usage in self.modules.items()]
