"""spvmend_prepare and spvmend_specialize give what the driver computes from the same values."""

import os
import random
import re
import struct

import kit

TOOL = kit.BUILD / "test" / "specialize"
HEAD = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(set = 1, binding = 1) buffer Spare { uint spare[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2; };
"""
FLAGS = "".join(f"layout(constant_id = {n}) const uint k{n} = 0;\n" for n in range(3))


def random_statement(rng, depth, in_loop, in_switch):
    """Structured flow, whose conditions mix the constants with run-time values."""

    def number():
        constant = f"(k{rng.randrange(3)} >> {rng.randrange(6)} & 3u)"
        return rng.choice([constant, constant, "(x & 3u)", "(y & 3u)", f"({constant} + n1 & 3u)"])

    def condition():
        parts = [f"{number()} {rng.choice(['<', '==', '>='])} {rng.randrange(1, 3)}u" for _ in "ab"]
        return rng.choice([parts[0], parts[0], " && ".join(parts), " || ".join(parts)])

    def body(loop=in_loop, switch=in_switch):
        count = rng.randrange(1, 4)
        return " ".join(random_statement(rng, depth - 1, loop, switch) for _ in range(count))

    exits = (
        ["return x + y;"] + ["break;"] * 3 * (in_loop or in_switch) + ["continue;"] * 2 * in_loop
    )
    kinds = [
        lambda: f"x = x * 3u + {number()};",
        lambda: f"y = {condition()} ? {rng.randrange(9)}u : {rng.choice(['y', 'x', 'k1 + n0'])};",
        lambda: f"word[{rng.randrange(1, 40)}] += x ^ y;",
        lambda: f"if ({condition()}) {{ x++; {rng.choice(exits)} }}",
        lambda: f"if ({condition()}) {{ {body()} }}",
        lambda: f"if ({condition()}) {{ {body()} }} else {{ {body()} }}",
        lambda: f"for (uint i = 0; i < {number()}; i++) {{ {body(True, False)} }}",
        lambda: (
            f"{{ uint i = 0; do {{ {body(True, False)} }} while (++i < 2u && ({condition()})); }}"
        ),
        lambda: (
            f"switch ({number()}) {{ case 0: {body(switch=True)} case 1: {body(switch=True)}"
            f" break; case 3: break; default: {body(switch=True)} }}"
        ),
    ]
    return rng.choice(kinds if depth else kinds[:4])()


class Library(kit.TestCase):
    def attempt(self, module, variants, preparing="-O", specializing=""):
        lists = [",".join(f"{key}:{bits}" for key, bits in values.items()) for values in variants]
        return kit.run(TOOL, module, self.scratch, preparing, specializing, *lists)

    def variants(self, module, variants, *flags):
        kit.succeeded(self.attempt(module, variants, *flags))
        paths = [self.scratch / f"{n}.spv" for n in range(len(variants))]
        for path in paths:
            kit.validate(path)
        return paths

    def with_defaults(self, module, values):
        """The reference: spirv-opt only changes the defaults, and lavapipe does the rest."""
        pairs = " ".join(f"{key}:{value}" for key, value in values.items())
        reference = self.scratch / "reference.spv"
        kit.must("spirv-opt", "--set-spec-const-default-value", pairs, module, "-o", reference)
        return kit.execute(reference)

    @kit.for_each(range(*map(int, os.environ.get("SEEDS", "0:6").split(":"))))
    def test_random_control_flow(self, seed):
        rng = random.Random(seed)
        body = "\n".join(random_statement(rng, 3, False, False) for _ in range(6))
        module = self.compiled(
            f"{HEAD}{FLAGS}uint f(uint x, uint y) {{\n{body}\nreturn x; }}\n"
            "void main() { word[0] = f(n1, n2); }"
        )
        # The last leaves a constant open.
        variants = [{n: rng.randrange(256) for n in range(count)} for count in (3, 3, 2)]
        preparing = ["-O", "--ssa-rewrite", ""][seed % 3]
        for values, path in zip(variants, self.variants(module, variants, preparing), strict=True):
            kit.assert_same_writes(kit.execute(path), self.with_defaults(module, values))

    SWITCHED = (
        f"{HEAD}{FLAGS}void main() {{ uint x = n1; if ((k0 & 2u) != 0u) x = spare[0] * k1;"
        " else x += k0 * 4u; word[0] = x + k2; }"
    )

    @kit.for_each(["", "-g", "-gVS"])
    def test_what_is_turned_off_goes(self, debug):
        module = self.compiled(self.SWITCHED, *debug.split())
        off, on = self.variants(module, [{0: 5, 1: 1}, {0: 2}])
        text = kit.disassemble(off)
        self.assertNotRegex(text, r"OpBranch|OpPhi|OpIMul|Binding 1|SpecId [01]")
        self.assertIn("SpecId 2", text)
        self.assertEqual(bool(re.search("OpLine|DebugLine", text)), bool(debug))
        self.assertEqual(kit.execute(off), {(0, 0): 21})
        self.assertRegex(kit.disassemble(on), r"(?s)SpecId 1.*Binding 1|Binding 1.*SpecId 1")

    @kit.for_each(["", "-g"])
    def test_preserved_bindings_stay(self, debug):
        module = self.compiled(self.SWITCHED, *debug.split())
        (path,) = self.variants(module, [{0: 0}], "--preserve-bindings")
        self.assertIn("Binding 1", kit.disassemble(path))

    def test_the_variant_goes_on_through_its_contexts_passes(self):
        (path,) = self.variants(self.compiled(self.SWITCHED), [{0: 0}], "", "--strip-debug")
        self.assertNotIn("OpName", kit.disassemble(path))

    @kit.for_each(["", "-g"])
    def test_every_type_and_size(self, debug):
        module = self.compiled(
            f"""{HEAD}layout(local_size_x_id = 0) in;
            layout(constant_id = 1) const int16_t narrow = int16_t(1);
            layout(constant_id = 2) const int64_t wide = 1l;
            layout(constant_id = 3) const float scale = 1;
            layout(constant_id = 4) const bool on = false;
            layout(constant_id = 5) const int count = 1;
            shared uint words[count * 2];
            void main() {{
                words[n1] = gl_WorkGroupSize.x;
                word[0] = words[n1] + words.length();
                word[1] = int(narrow) + int(wide >> 32) + 100;
                if (on && scale * 2 > 4.5) word[2] = uint(scale * 4);
            }}""",
            "--target-env",
            "spirv1.5",
            *debug.split(),
        )
        (scale,) = struct.unpack("I", struct.pack("f", 2.5))
        values = {0: 3, 1: 2**64 - 7, 2: 9 << 32, 3: scale, 4: 8, 5: 2}
        (path,) = self.variants(module, [values])
        self.assertEqual(kit.execute(path), {(0, 0): 7, (0, 1): 102, (0, 2): 10})
        self.assertIn("LocalSize 3 1 1", kit.disassemble(path))
        self.assertNotRegex(kit.disassemble(path), "Spec[CI]|OpBranch")
        for values, code in ({1: 1 << 16}, "spec-value-wrong-type"), ({5: 0}, ""):
            result = self.attempt(module, [values])
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, rf"\[{code or 'unsuitable-flag|malformed-module'}\]")

    def test_an_unused_constant_is_known_and_an_unknown_one_warns(self):
        module = self.compiled(f"{HEAD}{FLAGS}void main() {{ uint x = k0; word[0] = k1; }}")
        self.assertEqual(kit.succeeded(self.attempt(module, [{0: 1}])).stderr, "")
        self.assertIn("[no-such-constant]", kit.succeeded(self.attempt(module, [{9: 1}])).stderr)

    def test_the_checker_agrees_on_the_ubershader(self):
        rng = random.Random(1)
        variants = [{n: rng.getrandbits(32) for n in range(5)} for _ in range(2)]
        result = self.attempt(kit.ROOT / "bench" / "ubershader.spv", variants, "", "--check")
        self.assertEqual(kit.succeeded(result).stderr, "")

    def test_threads_give_the_same_bytes(self):
        ubershader = kit.ROOT / "bench" / "ubershader.spv"
        variants = [{n: 0x9E3779B1 * (n + k % 2 + 1) % 2**32 for n in range(5)} for k in range(12)]
        modules = [
            p.read_bytes() for p in self.variants(ubershader, variants, "", "--skip-validation")
        ]
        self.assertEqual(modules, modules[:2] * 6)
        self.assertNotEqual(modules[0], modules[1])
