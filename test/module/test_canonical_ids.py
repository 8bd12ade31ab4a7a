"""--canonicalize-ids numbers ids by their content, and changes nothing else."""

import re

import kit


class CanonicalIds(kit.TestCase):
    def test_input_numbers_do_not_matter(self):
        module = self.compiled(kit.random_shader(1))
        listing = kit.disassemble(module, "--raw-id")
        shifted = re.sub(r"%(\d+)", lambda match: f"%{90000 - int(match[1])}", listing)
        first = self.transformed(module, "--canonicalize-ids", name="first")
        second = self.transformed(self.assembled(shifted, "shifted"), "--canonicalize-ids")
        self.assertEqual(kit.instructions(first), kit.instructions(second))

    def test_different_modules_share_words(self):
        def shared_instructions(*flags: str) -> int:
            modules = [self.compiled(kit.random_shader(seed), name=f"in{seed}") for seed in (1, 2)]
            first, second = (set(kit.instructions(self.transformed(m, *flags))) for m in modules)
            return len({words for words in first & second if len(words) > 2})

        self.assertGreater(shared_instructions("--canonicalize-ids"), 2 * shared_instructions())

    def test_results_stay_when_later_passes_add_ids(self):
        module = self.compiled(kit.random_shader(3), "-gVS")
        output = self.transformed(module, "--canonicalize-ids", "--graphics-robust-access")
        kit.assert_same_writes(kit.execute(output), kit.execute(module))
