"""A C++ host whose global locale writes 1.000,5 gets the command's bytes, or an error."""

import os
import unittest

import kit

HOST = r"""
#include <spvmend.h>
#include <cstdio>
#include <locale>

struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

static void show(void *, const spvmend_diagnostic *said) { std::puts(said->code); }

int main(int argc, char **argv)
{
    static char input[65536];
    size_t size = std::fread(input, 1, sizeof input, stdin), count = 0;
    std::locale german(std::locale(), new German);
    std::locale::global(german);
    spvmend_context *context = spvmend_create(nullptr);
    spvmend_set_diagnostic_callback(context, show, nullptr);
    if (!spvmend_add_flags(context, argv + 1, argc - 1) && !spvmend_run(context, input, size)) {
        const uint32_t *words = spvmend_words(context, &count);
        std::fwrite(words, 4, count, stdout);
    }
    return std::locale() != german;
}
"""
NUMBERS = "1.500 -0.1 +2. .25 -0.0 1.5e3 12345.678E-2 1e-3 0x1.8p+1 3.4028235e+38 7".split()
SOURCE = r"""
OpCapability Shader
OpCapability Linkage
OpCapability Float16
OpCapability Float64
OpMemoryModel Logical GLSL450 ; a lone " in a comment, and 1.5
%text = OpString "1.5 \" 2.5 ; 3.5"
OpDecorate %knob SpecId 1000
%uint = OpTypeInt 32 0
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%double = OpTypeFloat 64
%million = OpConstant %uint 1000000
%knob = OpSpecConstant %float 0.5;comment
%third = OpConstant %half 0.333
""" + "".join(
    f"%{kind}{n} = OpConstant %{kind} {number}\n"
    for n, number in enumerate(NUMBERS)
    for kind in ("float", "double")
)


class Locales(kit.TestCase):
    @unittest.skipIf(kit.SANITIZED, "the host would need the sanitizer too")
    def test_a_global_locale_spoils_nothing(self):
        host = self.scratch / "host"
        link = [f"-L{kit.BUILD}", f"-Wl,-rpath,{kit.BUILD}", "-lspvmend", "-o", host]
        compiler = os.environ.get("CXX", "c++")
        kit.must(compiler, self.write("host.cpp", HOST), f"-I{kit.ROOT / 'include'}", *link)

        given = {"input": SOURCE.encode(), "text": False}
        for flags in ([], ["--set-spec-const-default-value=1000:1.250"]):
            wanted = kit.must(kit.SPVMEND, *flags, "-o", "-", **given)
            self.assertEqual(kit.must(host, *flags, **given), wanted)
        for flag in ("--emit-text", "--print-all"):
            self.assertEqual(kit.must(host, flag, **given), b"host-locale\n")
        for number in ("%uint 1.000", "%float 1.5.2", "%float 1.5e", "%float ."):
            text = f"{SOURCE}%bad = OpConstant {number}\n"
            self.assertEqual(kit.must(host, input=text), "bad-assembly\n", number)
