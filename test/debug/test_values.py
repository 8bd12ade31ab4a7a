"""What a debugger shows for an optimized shader must be what it shows for the original.

A value may be unavailable, but never different, and lines and call stacks must be the same.
"""

import os
import re
from pathlib import Path

from debugger import Debugger, Stop

import kit

# The debugger fills a block by the order of its members, so none may go.
RECIPES = [["-O"], ["-Os", "--preserve-bindings"], ["--legalize-hlsl"]]
SEEDS = range(*map(int, os.environ.get("SEEDS", "0:6").split(":")))
SHADERS = sorted(Path(__file__).parent.glob("shaders/*.comp"))


def differences(shown: dict, true: dict) -> list[str]:
    return [
        f"{variable}{list(path)} shows {value}, but is {true[variable][path]}"
        for variable, scalars in shown.items()
        for path, value in scalars.items()
        if value is not None and true.get(variable, {}).get(path) not in (None, value)
    ]


def available(stop: Stop) -> set[str]:
    """The variables of which some part can be seen."""
    return {
        name
        for variables in stop.variables
        for (name, _), scalars in variables.items()
        if any(value is not None for value in scalars.values())
    }


class Values(kit.TestCase):
    def compare(self, source: str, flags: list[str]) -> list[Stop]:
        original = self.compiled(source, "-gVS")
        wanted = Debugger(original).stops
        stops = Debugger(self.transformed(original, *flags)).stops
        self.assertTrue(wanted)
        self.assertEqual([stop.written for stop in stops], [stop.written for stop in wanted])
        for stop, true in zip(stops, wanted, strict=True):
            self.assertEqual(stop.stack, true.stack, flags)
            pairs = zip(
                [stop.globals, *stop.variables], [true.globals, *true.variables], strict=True
            )
            wrong = [line for pair in pairs for line in differences(*pair)]
            self.assertFalse(wrong, f"with {flags}, at {stop.stack}")
        return stops

    @kit.for_each(SHADERS, lambda path: path.stem)
    def test_shader(self, path: Path) -> None:
        """A line that ends in `// shows a b` must also leave those variables visible."""
        source = path.read_text()
        promises = {
            number: set(match[1].split())
            for number, line in enumerate(source.splitlines(), 1)
            if (match := re.search(r"// shows (.*)", line))
        }
        for flags in RECIPES:
            stops = self.compare(source, flags)
            self.assertLessEqual(promises.keys(), {stop.stack[-1][1] for stop in stops})
            for stop in stops:
                hidden = promises.get(stop.stack[-1][1], set()) - available(stop)
                self.assertFalse(hidden, f"with {flags}, at {stop.stack}")

    @kit.for_each(SEEDS)
    def test_random_shader(self, seed: int) -> None:
        # Writes to a volatile buffer all stay, so both programs stop at the same ones.
        self.compare(kit.random_shader(seed).replace(") buffer ", ") volatile buffer "), ["-O"])
