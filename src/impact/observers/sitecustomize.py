"""Reports which Python test files ran and failed and, for a record, what each of them used.

Annals puts this folder first on PYTHONPATH, so the interpreter loads this module as it starts.
It is also the pytest plugin, and watches unittest, on which Django's runner is built.
PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import importlib.machinery
import importlib.util
import json
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from annals_tracer import Tracer

REPORTS = os.environ.get("ANNALS_REPORTS", "")
RECORDED_FOLDER = os.environ.get("ANNALS_RECORDS", "")
PROCESS = os.getpid()

real_path = functools.lru_cache(maxsize=None)(os.path.realpath)

failures: dict[str, bool] = {}  # By each test file that ran.
skipped_only: dict[str, bool] = {}
current_test = ""
is_cut_short = False
tracer: Tracer | None = None


def hide_from_children() -> None:
    """What a test starts is part of that test, and reports nothing itself."""
    os.environ.pop("ANNALS_REPORTS", None)
    plugins = os.environ.pop("PYTEST_PLUGINS", "").replace(__name__, "").strip(",")
    if plugins:
        os.environ["PYTEST_PLUGINS"] = plugins


def enter_test(path: str) -> None:
    global current_test
    if not current_test:
        hide_from_children()
    current_test = real_path(path)
    failures.setdefault(current_test, False)
    if tracer:
        tracer.enter_test(current_test)


def write_report() -> None:
    if not failures or os.getpid() != PROCESS:
        return
    entries: list[dict[str, Any]] = [
        {"test": path, "failed": failed} for path, failed in failures.items()
    ]
    if tracer:
        modules = tracer.finish(entries)
        for entry in entries:
            # Where it is not skipped, it will use more.
            if is_cut_short or skipped_only.get(entry["test"], True):
                entry["complete"] = False
        entries += modules
    draft = os.path.join(REPORTS, f"python-{PROCESS}")
    with open(draft, "w", encoding="utf-8") as file:
        json.dump(entries, file)
    os.replace(draft, draft + ".json")


def note_result(is_skipped: bool) -> None:
    skipped_only[current_test] = skipped_only.get(current_test, True) and is_skipped


def path_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def listening(is_wanted: bool) -> contextlib.AbstractContextManager[None]:
    return tracer.listening(is_wanted) if tracer else contextlib.nullcontext()


def has_own_hooks(config: Any) -> bool:
    """Whether the project's code takes part in pytest's own work around each test."""
    return tracer is not None and any(
        tracer.own_path(getattr(hook.function, "__code__", before.__code__).co_filename)
        for name in ("protocol", "setup", "makereport", "logreport", "logstart", "logfinish")
        for hook in getattr(config.hook, f"pytest_runtest_{name}").get_hookimpls()
    )


def untraced(owner: Any, name: str) -> None:
    original = getattr(owner, name, None)

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        with listening(False):
            return original(*arguments, **keywords) if original else None

    setattr(owner, name, wrapper)


def make_pytest_plugin(pytest: Any) -> object:
    around = pytest.hookimpl(hookwrapper=True, tryfirst=True)

    def collect(collector: Any) -> Iterator[None]:
        path = real_path(path_of(collector))
        is_file = os.path.isfile(path)
        if tracer and is_file:
            tracer.enter_test(path)
        outcome: Any = yield
        if tracer and is_file:
            tracer.leave_test()
        if is_file and outcome.get_result().failed:
            failures[path] = True

    def run_test(item: Any) -> Iterator[None]:
        enter_test(path_of(item))
        with listening(has_own_hooks(item.config)):
            yield
        if tracer:
            tracer.leave_test()

    def run_own_code() -> Iterator[None]:
        with listening(True):
            yield

    def judge(item: Any) -> Iterator[None]:
        outcome: Any = yield
        report = outcome.get_result()
        failures[current_test] = failures[current_test] or report.failed
        if report.when == "call":
            note_result(report.skipped)
        request = getattr(item, "_request", None)
        if tracer and request:
            tracer.use_fixtures(request.fixturenames)

    def set_up_fixture(fixturedef: Any) -> Iterator[None]:
        if not tracer or fixturedef.scope == "function":
            with listening(True):
                yield
            return
        # Finalizers run in reverse, so these two enclose the fixture's own.
        teardown = contextlib.ExitStack()
        shared_fixture = functools.partial(tracer.shared_fixture, fixturedef.argname)
        fixturedef.addfinalizer(teardown.close)
        with shared_fixture(), listening(True):
            yield
        fixturedef.addfinalizer(lambda: teardown.enter_context(shared_fixture()))

    def end_session(session: Any, exitstatus: int) -> None:
        global is_cut_short
        is_cut_short = bool(session.shouldfail or session.shouldstop or exitstatus > 1)

    hooks = {
        "pytest_make_collect_report": around(collect),
        "pytest_runtest_protocol": around(run_test),
        "pytest_runtest_call": around(run_own_code),
        "pytest_runtest_teardown": around(run_own_code),
        "pytest_runtest_makereport": around(judge),
        "pytest_fixture_setup": around(set_up_fixture),
        "pytest_sessionfinish": end_session,
    }
    return type("Annals", (), {name: staticmethod(hook) for name, hook in hooks.items()})()


def pytest_configure(config: Any) -> None:
    # A test may run pytest itself, in this process.
    if REPORTS and not current_test:
        config.pluginmanager.register(make_pytest_plugin(sys.modules["pytest"]), "annals")
        if tracer:
            untraced(sys.modules["_pytest.assertion.rewrite"], "rewrite_asserts")
            untraced(sys.modules["_pytest.fixtures"].FixtureManager, "getfixtureinfo")


def before(owner: Any, name: str, action: Callable[..., None]) -> None:
    original = getattr(owner, name)

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        action(*arguments, **keywords)
        return original(*arguments, **keywords)

    setattr(owner, name, wrapper)


def watch_unittest() -> None:
    import unittest

    outer_results: list[Any] = []  # A test may run a suite of its own.

    def begin(_suite: Any, test: Any, result: Any) -> None:
        if "_pytest.main" in sys.modules and current_test and not outer_results:
            return
        outer_results[:] = outer_results or [result]
        if result is not outer_results[0]:
            return
        is_failed_import = type(test).__name__ == "_FailedTest"
        name = test._testMethodName if is_failed_import else type(test).__module__
        path = getattr(sys.modules.get(name), "__file__", None)
        enter_test(path or name.replace(".", os.sep) + ".py")

    def fail(result: Any, *details: Any) -> None:
        global is_cut_short
        is_passed_subtest = len(details) == 3 and details[2] is None
        if result in outer_results and not is_passed_subtest:
            failures[current_test] = True
            is_cut_short = is_cut_short or result.failfast

    def succeed(result: Any, _test: Any) -> None:
        if result in outer_results:
            note_result(False)

    # This comes before the set-up of a test's module and class.
    before(unittest.TestSuite, "_handleModuleFixture", begin)
    before(unittest.TestResult, "addSuccess", succeed)
    for name in ("addError", "addFailure", "addSubTest", "addUnexpectedSuccess"):
        before(unittest.TestResult, name, fail)


def load_shadowed_module() -> None:
    here = os.path.dirname(__file__)
    folders = [folder for folder in sys.path if folder != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", folders)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


load_shadowed_module()
if REPORTS:
    watch_unittest()
    atexit.register(write_report)
    if RECORDED_FOLDER and sys.version_info >= (3, 8):
        import annals_tracer

        # Its import is a good part of a short run, and faster while nothing is traced.
        if os.path.basename(sys.argv[0]) == "pytest":
            importlib.import_module("pytest")
        tracer = annals_tracer.Tracer(RECORDED_FOLDER)
