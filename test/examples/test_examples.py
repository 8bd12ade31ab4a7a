"""The set-ups in examples/ do what they say."""

import os
import shutil
import unittest

import corpus
import kit

EXAMPLES = kit.ROOT / "examples"
RAW = EXAMPLES / "demo" / "queues.spv"
WITH_SPVMEND = {**os.environ, "PATH": f"{kit.BUILD}{os.pathsep}{os.environ['PATH']}"}
LAYOUTS = [
    [],
    ["--heap-counters=adjacent"],
    ["--heap-counters=offset:16"],
    ["--heap-counters=table:9"],
    ["--heap-counters=adjacent", "--resource-heap-stride=256"],
]


class Examples(kit.TestCase):
    def mended(self, module) -> bytes:
        return self.transformed(module, *corpus.NATIVE).read_bytes()

    def test_demo_shows_what_changed(self):
        shown = kit.must(EXAMPLES / "demo" / "demo.sh", kit.SPVMEND, self.scratch)
        self.assertRegex(shown, r"variables that hold a buffer +[1-9]\d* +0\n")
        self.assertRegex(shown, r"emulated heap arrays +[1-9] +0\n")
        self.assertRegex(shown, r"native resource heaps +0 +1\n")

    @kit.for_each(LAYOUTS, lambda flags: " ".join(flags) or "default")
    def test_vulkan_program_follows_the_report(self, flags):
        report = self.scratch / "heaps.json"
        shader = self.transformed(RAW, *corpus.NATIVE, *flags, f"--heap-report={report}")
        shown = kit.must(kit.BUILD / "test" / "demo-vulkan", shader, report)
        self.assertIn("slot 1: element 10 is 77, and the counter is now 11\n", shown)
        self.assertIn("slot 2: element 20 is 77, and the counter is now 21\n", shown)

    @unittest.skipUnless(shutil.which("ninja"), "needs Ninja")
    def test_ninja_builds_once(self):
        self.write("raw/queues.spv", RAW.read_bytes())
        command = ["ninja", "-C", self.scratch, "-f", EXAMPLES / "ninja" / "build.ninja"]
        kit.must(*command, env=WITH_SPVMEND)
        self.assertEqual((self.scratch / "shaders/queues.spv").read_bytes(), self.mended(RAW))
        self.assertIn("no work to do", kit.must(*command, env=WITH_SPVMEND))

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_parallel_mirrors_a_tree_and_outlives_a_bad_module(self):
        modules = {"a.spv": RAW, "it's $(here)/b c.spv": corpus.case("renderer/blur").path}
        for name, module in modules.items():
            self.write(f"raw files/{name}", module.read_bytes())
        self.write("raw files/bad.spv", b"")
        script = EXAMPLES / "parallel" / "mend-all.sh"
        result = kit.run(
            script, "raw files", "done", "--sshlogin", ":", cwd=self.scratch, env=WITH_SPVMEND
        )
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn("bad.spv", result.stderr)
        for name, module in modules.items():
            self.assertEqual((self.scratch / "done" / name).read_bytes(), self.mended(module))
            self.assertTrue((self.scratch / "raw files" / name).exists())
