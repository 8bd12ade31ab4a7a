"""The parts of the package that need no second build. scripts/check-package.sh covers the rest."""

import re

import kit

COMPLETE = """
source "$1"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_spvmend "$1"
echo "${COMPREPLY[@]}"
"""


class Package(kit.TestCase):
    def test_the_libraries_export_what_the_header_declares(self):
        header = (kit.ROOT / "include/spvmend.h").read_text()
        declared = set(re.findall(r"^SPVMEND_API [^(]*?(\w+)\(", header, re.M))
        self.assertIn("spvmend_run", declared)
        for option, library in (("-g", "libspvmend.a"), ("-D", "libspvmend.so")):
            listing = kit.must("nm", option, "--defined-only", kit.BUILD / library)
            self.assertEqual(set(re.findall(r" \w (\S+)", listing)), declared)

    def test_the_man_page_has_every_flag(self):
        help_text = kit.must(kit.SPVMEND, "--help")
        script, page = kit.ROOT / "scripts/help-to-man.awk", kit.ROOT / "man/spvmend.1"
        roff = kit.must("awk", "-f", script, "-", page, input=help_text).replace("\\-", "-")
        self.assertEqual(
            re.findall(r"^\.TP\n\.B \\&(-[-\w]+)", roff, re.M),
            re.findall(r"^  (-[-\w]+)", help_text, re.M),
        )

    def test_bash_completes_flags_and_values(self):
        def completed(*words):
            script = kit.ROOT / "packaging/completion.bash"
            return kit.must("bash", "-c", COMPLETE, "bash", script, *words).split()

        self.assertEqual(completed(kit.SPVMEND, "--heap-c"), ["--heap-counters="])
        self.assertEqual(completed(kit.SPVMEND, "--heap-counters", "=", "a"), ["adjacent"])
        self.assertEqual(completed(kit.SPVMEND, "--float-math", "=", "f"), ["fast"])
        self.assertIn("ray-query-overwritten", completed(kit.SPVMEND, "--trust-dxc", "="))
        self.assertIn("vulkan1.3", completed(kit.SPVMEND, "--target-env", "="))
        self.assertEqual(completed(kit.SPVMEND, "shader"), [])
        self.assertEqual(completed(kit.REDUCE, "--anon"), ["--anonymize"])
