"""What the tests share: the programs under test, the reference tools, and lavapipe.

SPVMEND_BUILD and SPVMEND_DEPS name the folders that make calls BUILD and DEPS.
"""

import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TEST = ROOT / "test"
BUILD = ROOT / os.environ.get("SPVMEND_BUILD", "build")
SPVMEND = BUILD / "spvmend"
COMPARE = BUILD / "spvmend-compare"
REDUCE = BUILD / "spvmend-reduce"
RUN_SHADER = BUILD / "test" / "run-shader"
# A sanitizer's own memory and stack use makes bounds on them meaningless.
SANITIZED = SPVMEND.exists() and re.search(rb"__[at]san_init", SPVMEND.read_bytes()) is not None
DEFAULT_ENV = "vulkan1.3"
VALIDATOR_OPTIONS = {
    "--before-hlsl-legalization",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-block-layout",
    "--workgroup-scalar-block-layout",
}

# `make test-tools` fills this prefix only where the system's tools will not do.
INSTALLED_TOOLS = ROOT / os.environ.get("SPVMEND_DEPS", ".deps") / "test"
os.environ["PATH"] = f"{INSTALLED_TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"
for driver in INSTALLED_TOOLS.glob("share/vulkan/icd.d/lvp*"):
    os.environ["VK_DRIVER_FILES"] = str(driver)

# A sanitizer exits with 1 by default, which would pass for an ordinary error.
for sanitizer in ("ASAN", "UBSAN", "TSAN"):
    os.environ.setdefault(f"{sanitizer}_OPTIONS", "exitcode=99:halt_on_error=1")

Result = subprocess.CompletedProcess
Writes = dict[tuple[int, int], int]


def run(*command: object, timeout: float = 300, **options) -> Result:
    """Captures both streams, as text unless `text=False`. Options go to subprocess.run."""
    if options.setdefault("text", True):
        options.setdefault("errors", "replace")
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([str(word) for word in command], timeout=timeout, check=False, **options)


def succeeded(result: Result) -> Result:
    if result.returncode != 0:
        said = result.stderr or result.stdout
        raise AssertionError(f"{' '.join(result.args)} exits {result.returncode}:\n{said}")
    return result


def must(*command: object, **options) -> str:
    """The standard output of a command that has to succeed."""
    return succeeded(run(*command, **options)).stdout


def spvmend(*arguments: object, **options) -> Result:
    return run(SPVMEND, "--verify", *arguments, **options)


def assemble(source: Path, output: Path, env: str = DEFAULT_ENV) -> Path:
    must("spirv-as", "--preserve-numeric-ids", "--target-env", env, source, "-o", output)
    return output


def compile_glsl(source: Path, output: Path, env: str = DEFAULT_ENV, *options: str) -> Path:
    target = env.replace("spv", "spirv") if env.startswith("spv") else env
    must("glslang", "-V", "--quiet", "--target-env", target, *options, source, "-o", output)
    return output


def disassemble(module: Path, *options: str) -> str:
    return must("spirv-dis", *options, module)


def validate(module: Path, flags: Sequence[str] = (), env: str = DEFAULT_ENV) -> None:
    """Runs spirv-val, with the validator options that are among spvmend's `flags`."""
    options = [flag for flag in flags if flag in VALIDATOR_OPTIONS]
    must("spirv-val", "--target-env", env, *options, module)


def world_for(flags: Sequence[str]) -> list[str]:
    """The options that make run-shader lay out its heaps as spvmend's `flags` expect."""
    names = {
        "--resource-heap-stride": "--stride",
        "--sampler-heap-stride": "--sampler-stride",
        "--heap-counters": "--counters",
    }
    pairs = (flag.partition("=") for flag in flags)
    return [
        w for name, _, value in pairs if name in names for w in (names[name], value.split(":")[0])
    ]


def parse_writes(text: str) -> Writes:
    rows = (line.split() for line in text.splitlines())
    return {(int(slot), int(word)): int(value, 16) for slot, word, value in rows}


def execute(module: Path, flags: Sequence[str] = ()) -> Writes:
    """Runs a compute shader in the world of corpus/sources/world.hlsli: {(slot, word): new value}."""
    command = [RUN_SHADER, *world_for(flags), module]
    result = run(*command)
    # Lavapipe very rarely crashes by itself, so only a crash that repeats counts.
    if result.returncode == -signal.SIGSEGV:
        result = run(*command)
    return parse_writes(succeeded(result).stdout)


def draw(modules: Iterable[Path]) -> tuple[float, ...]:
    """Draws with a pipeline. tools/draw.c says what the floats are."""
    output = succeeded(run(BUILD / "test" / "draw", *modules, text=False)).stdout
    return struct.unpack(f"{len(output) // 4}f", output)


def assert_same_writes(got: Writes, wanted: Writes) -> None:
    def shown(value: int | None) -> str:
        return "untouched" if value is None else f"{value:#010x}"

    assert wanted, "the reference writes nothing, so the comparison would prove nothing"
    wrong = [
        f"slot {place[0]} word {place[1]} is {shown(got.get(place))}, not {shown(wanted.get(place))}"
        for place in sorted(got.keys() | wanted.keys())
        if got.get(place) != wanted.get(place)
    ]
    assert not wrong, "wrong results:\n" + "\n".join(wrong[:8])


def words_of(module: Path) -> tuple[int, ...]:
    data = module.read_bytes()
    return struct.unpack(f"<{len(data) // 4}I", data)


def instructions(module: Path) -> list[tuple[int, ...]]:
    """Each instruction as (opcode, operand words...)."""
    words, at, found = words_of(module), 5, []
    while at < len(words):
        end = at + max(words[at] >> 16, 1)
        found.append((words[at] & 0xFFFF, *words[at + 1 : end]))
        at = end
    return found


def random_shader(seed: int) -> str:
    """A well-defined GLSL compute shader that run-shader can execute."""
    return must(sys.executable, TEST / "tools" / "random_shader", seed)


class TestCase(unittest.TestCase):
    """Gives each test an empty folder, `self.scratch`, and makes modules in it."""

    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="spvmend-test-")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assembled(self, text: str, name: str = "in", env: str = DEFAULT_ENV) -> Path:
        return assemble(self.write(f"{name}.spvasm", text), self.scratch / f"{name}.spv", env)

    def compiled(self, text: str, *options: str, name: str = "in", stage: str = "comp") -> Path:
        source = self.write(f"{name}.{stage}", text)
        return compile_glsl(source, self.scratch / f"{name}.spv", DEFAULT_ENV, *options)

    def transformed(
        self, module: Path, *flags: str, name: str = "out", env: str = DEFAULT_ENV
    ) -> Path:
        """Runs spvmend, which has to succeed, and validates its output."""
        output = self.scratch / f"{name}.spv"
        succeeded(spvmend(*flags, module, "-o", output))
        validate(output, flags, env)
        return output


def for_each(cases: Iterable[object], name: Callable[..., str] = str) -> Callable:
    """Turns the method `test_x(self, case)` into one test for each case."""

    class Family:
        def __init__(self, method: Callable) -> None:
            self.method = method

        def __set_name__(self, owner: type, prefix: str) -> None:
            delattr(owner, prefix)
            for case in cases:
                title = f"{prefix}[{re.sub(r'[.]', '_', name(case))}]"
                assert not hasattr(owner, title), f"two cases are named {title}"
                setattr(owner, title, lambda test, case=case: self.method(test, case))

    return Family
