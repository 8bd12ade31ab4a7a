"""The library and its host each keep their own SPIRV-Tools, whichever was loaded first."""

import os
import re
import unittest

import kit

HOST = r"""
#include <dlfcn.h>
#include <spvmend.h>
#include <stdio.h>
#include <string.h>

static void show(void *user, const spvmend_diagnostic *said) { puts(said->message); }

static void run(const char *text)
{
    spvmend_context *context = spvmend_create(NULL);
    spvmend_set_diagnostic_callback(context, show, NULL);
    printf("status %d\n", spvmend_run(context, text, strlen(text)));
    spvmend_destroy(context);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        run(argv[i]);
    printf("ours %s\n", spvmend_validator_version());
    printf("leaked %d\n", dlsym(RTLD_DEFAULT, "spvContextCreate") != NULL);
    void *own = dlopen("libSPIRV-Tools-shared.so", RTLD_NOW);
    printf("host's %s\n", ((const char *(*)(void))dlsym(own, "spvSoftwareVersionString"))());
}
"""
VALID = """
OpCapability Shader
OpCapability Linkage
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
"""
INVALID = VALID + "%long = OpTypeInt 64 0"


@unittest.skipIf(kit.SANITIZED, "the host would need the sanitizer too")
class OwnValidator(kit.TestCase):
    def compile(self, *arguments):
        kit.must(*os.environ.get("CC", "cc").split(), *arguments)

    def other_copy(self):
        """Has the name and the C functions of SPIRV-Tools, and aborts if one is called."""
        header = (kit.BUILD / "generated/khronos/spirv-tools/libspirv.h").read_text()
        names = set(re.findall(r"\b(spv[A-Z]\w+)\(", header)) - {"spvSoftwareVersionString"}
        self.assertIn("spvDiagnosticCreate", names)
        text = 'const char *spvSoftwareVersionString(void) { return "old"; }\n'
        text += "".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names)
        library = self.scratch / "libSPIRV-Tools-shared.so"
        source = self.write("other.c", text)
        self.compile("-shared", "-fPIC", f"-Wl,-soname,{library.name}", source, "-o", library)
        return library

    @kit.for_each(["first", "last"])
    def test_the_host_loads_its_copy(self, when):
        host, other = self.scratch / "host", self.other_copy()
        self.compile(
            *("-D_GNU_SOURCE", f"-I{kit.ROOT / 'include'}", self.write("host.c", HOST)),
            *(["-Wl,--no-as-needed", other] if when == "first" else []),
            *(f"-L{kit.BUILD}", f"-Wl,-rpath,{kit.BUILD}", f"-Wl,-rpath,{self.scratch}"),
            *("-lspvmend", "-ldl", "-o", host),
        )
        said = kit.must(host, VALID, INVALID)
        self.assertRegex(said, r"(?s)^status 0\n.*Int64.*\nstatus 2\nours v?20")
        self.assertIn(f"leaked {int(when == 'first')}\nhost's old\n", said)

    def test_a_preloaded_copy_leaves_the_command_alone(self):
        preloaded = {**os.environ, "LD_PRELOAD": str(self.other_copy())}
        kit.must(kit.SPVMEND, "-o", self.scratch / "out.spv", input=VALID, env=preloaded)
        refusal = kit.run(kit.SPVMEND, "-o", self.scratch / "out.spv", input=INVALID, env=preloaded)
        self.assertRegex(refusal.stderr, r"(?s)\[invalid-input\].*Int64")
