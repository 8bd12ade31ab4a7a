"""Run again on its own output, no interface or module pass grows the module."""

import kit
import pass_file

FOLDERS = ("passes/interface/", "passes/module/")
FILES = [
    file
    for file in map(pass_file.PassFile, pass_file.find_all())
    if str(file).startswith(FOLDERS) and not file.values("error")
]


class SecondRun(kit.TestCase):
    @kit.for_each(FILES)
    def test_does_not_grow(self, file: pass_file.PassFile) -> None:
        given, once, twice = (self.scratch / f"{name}.spv" for name in ("given", "once", "twice"))
        file.build(given)
        for flags in file.recipes:
            kit.succeeded(kit.spvmend(*flags, given, "-o", once))
            kit.succeeded(kit.spvmend(*flags, once, "-o", twice))
            self.assertLessEqual(twice.stat().st_size, once.stat().st_size, flags)
