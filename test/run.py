#!/usr/bin/env python3
"""Runs the unit suites, the pass tests and the Python tests, on every core.

`make test` builds what they need first.
"""

import argparse
import importlib.util
import multiprocessing
import os
import re
import sys
import tempfile
import time
import traceback
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import kit
import pass_file


@dataclass
class Outcome:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    reports: list[str] = field(default_factory=list)
    seconds: float = 0


Job = tuple[str, Callable[[], Outcome]]

# Forked workers inherit the jobs, which cannot be pickled, and are sent only their numbers.
jobs: list[Job] = []


def run_unit_suite(program: Path) -> Outcome:
    result = kit.run(program, cwd=kit.ROOT, timeout=900)
    totals = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", result.stdout)
    checks, failures, errors = map(int, totals.groups()) if totals else (0, 0, 0)
    if result.returncode == 0 and checks > 0:
        return Outcome(passed=checks)
    failed = failures + errors
    return Outcome(checks - failed, max(failed, 1), reports=[result.stdout + result.stderr])


def run_pass_file(path: Path) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="spvmend-test-") as scratch:
        pass_file.PassFile(path).check(Path(scratch))
    return Outcome(passed=1)


def run_python_test(test: unittest.TestCase) -> Outcome:
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    if not result.wasSuccessful():
        return Outcome(failed=1, reports=[f"{t}\n{r}" for t, r in result.failures + result.errors])
    return Outcome(skipped=1) if result.skipped else Outcome(passed=1)


def python_tests(path: Path) -> Iterator[unittest.TestCase]:
    name = "_".join(path.relative_to(kit.TEST).with_suffix("").parts)
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    spec.loader.exec_module(module)
    for suite in unittest.defaultTestLoader.loadTestsFromModule(module):
        yield from suite


def find_jobs() -> Iterator[Job]:
    for source in sorted(kit.TEST.glob("unit/*_test.c")):
        yield f"unit/{source.stem}", partial(run_unit_suite, kit.BUILD / "test" / source.stem)
    for path in pass_file.find_all():
        yield path.relative_to(kit.TEST).as_posix(), partial(run_pass_file, path)
    for path in sorted(kit.TEST.rglob("test_*.py")):
        prefix = path.relative_to(kit.TEST).with_suffix("").as_posix()
        for test in python_tests(path):
            yield f"{prefix}.{test.id().partition('.')[2]}", partial(run_python_test, test)


def attempt(number: int) -> Outcome:
    start = time.monotonic()
    try:
        outcome = jobs[number][1]()
    except AssertionError as problem:
        outcome = Outcome(failed=1, reports=[str(problem)])
    except Exception:
        outcome = Outcome(failed=1, reports=[traceback.format_exc()])
    outcome.seconds = time.monotonic() - start
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("regex", nargs="?", default="", help="run the tests whose names match")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count(), help="tests at a time")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each test and its time")
    options = parser.parse_args()
    if not kit.RUN_SHADER.exists():
        sys.exit(f"{kit.RUN_SHADER} is missing: run `make test-tools` first")

    jobs.extend(job for job in find_jobs() if re.search(options.regex, job[0]))
    if not jobs:
        sys.exit(f"no test matches '{options.regex}'")
    passed = failed = skipped = 0
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        for (name, _), outcome in zip(jobs, pool.map(attempt, range(len(jobs))), strict=True):
            if outcome.failed:
                print(f"FAIL {name}", *outcome.reports, sep="\n", flush=True)
            elif outcome.skipped or options.verbose:
                print(f"{'skip' if outcome.skipped else 'ok'} {outcome.seconds:.2f}s {name}")
            passed += outcome.passed
            failed += outcome.failed
            skipped += outcome.skipped
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
