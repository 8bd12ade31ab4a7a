"""Modules that grow along one axis each, for growth.py. Each aims at a loop that could be quadratic."""

from collections.abc import Callable
from dataclasses import dataclass

LEGALIZE = "--legalize-hlsl -O"
HEAPS = "--legalize-hlsl --descriptor-heap -O"


@dataclass
class Axis:
    """`source` gives GLSL or assembly of a length in proportion to its argument."""

    size: int
    source: Callable[[int], str]
    flags: str = "-O"
    glslang: str = ""


def times(count: int, text: str, separator: str = "\n") -> str:
    """The text `count` times, with its number for each @ and the next number for each $."""
    return separator.join(text.replace("@", f"{i}").replace("$", f"{i + 1}") for i in range(count))


def shader(code: str, before: str = "") -> str:
    return f"""#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer Words {{ uint w[]; }};
{before}
void main() {{ uint x = w[0], y = w[1];
{code}
w[0] = x; }}
"""


def loop(code: str) -> str:
    return f"for (uint i = 0; i < y; i++) {{\n{code}\n}}"


def switch(count: int, case: str, first: str = "") -> str:
    return f"switch (y) {{ {first} {times(count, 'case @u: ' + case)} }}"


@dataclass
class Assembly:
    """A compute shader that loads %x0 from %word, runs `code` and stores `result` there."""

    code: str = ""
    result: str = "%x0"
    front: str = ""
    entries: int = 0  # more entry points, whose functions are %entry0 and so on
    notes: str = ""
    types: str = ""
    variables: str = ""
    functions: str = ""

    def __str__(self) -> str:
        return f"""OpCapability Shader OpCapability ShaderNonUniform OpCapability RuntimeDescriptorArray
{self.front} OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %data
{times(self.entries, 'OpEntryPoint GLCompute %entry@ "entry@" %data')}
OpExecutionMode %main LocalSize 1 1 1 {times(self.entries, "OpExecutionMode %entry@ LocalSize 1 1 1")}
{self.notes} OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %uvec2 = OpTypeVector %uint 2
%uvec4 = OpTypeVector %uint 4 %c0 = OpConstant %uint 0 %c1 = OpConstant %uint 1
%corner = OpConstantNull %uvec2 %Action = OpTypeFunction %void %Mapping = OpTypeFunction %uint %uint
%Image = OpTypeImage %uint 2D 0 0 0 1 Unknown %Images = OpTypeRuntimeArray %Image
%pImage = OpTypePointer UniformConstant %Image %pImages = OpTypePointer UniformConstant %Images
%pCopy = OpTypePointer Function %Image %pStatic = OpTypePointer Private %uint
%Data = OpTypeStruct %uint %pData = OpTypePointer StorageBuffer %Data
%pWord = OpTypePointer StorageBuffer %uint %data = OpVariable %pData StorageBuffer {self.types}
%main = OpFunction %void None %Action %start = OpLabel {self.variables}
%word = OpAccessChain %pWord %data %c0 %x0 = OpLoad %uint %word {self.code}
OpStore %word {self.result} OpReturn OpFunctionEnd {self.functions}
"""


HEAP_NOTES = 'OpName %heap "ResourceDescriptorHeap" OpDecorate %heap DescriptorSet 1 OpDecorate %heap Binding 0'
HEAP = "%heap = OpVariable %pImages UniformConstant"
KEPT = "%f@ = OpFunction %uint DontInline %Mapping %p@ = OpFunctionParameter %uint %l@ = OpLabel"
FETCH = "%t@ = OpImageFetch %uvec4 %image@ %corner Lod %c0 %x$ = OpCompositeExtract %uint %t@ 0"


def chain_of_calls(count: int) -> str:
    """%f0 calls %f1, and so on. None is inlined."""
    step = KEPT + " %r@ = OpFunctionCall %uint %f$ %p@ OpReturnValue %r@ OpFunctionEnd"
    last = KEPT + " OpReturnValue %p@ OpFunctionEnd"
    return times(count, step) + " " + last.replace("@", f"{count}")


def entry_points(n: int) -> str:
    """Each enters one long chain of calls at a place of its own."""
    entry = """%entry@ = OpFunction %void None %Action %e@ = OpLabel %w@ = OpAccessChain %pWord %data %c0
        %v@ = OpFunctionCall %uint %f@ %c1 OpStore %w@ %v@ OpReturn OpFunctionEnd"""
    return str(Assembly(entries=n, functions=f"{times(n, entry)} {chain_of_calls(n)}"))


def kept_functions(n: int) -> str:
    """Each has an array that stays in memory."""
    function = """ %a@ = OpVariable %pPair Function %q@ = OpAccessChain %pPart %a@ %p@ OpStore %q@ %p@
        %s@ = OpAccessChain %pPart %a@ %c0 %r@ = OpLoad %uint %s@ OpReturnValue %r@ OpFunctionEnd"""
    types = """%c2 = OpConstant %uint 2 %Pair = OpTypeArray %uint %c2
        %pPair = OpTypePointer Function %Pair %pPart = OpTypePointer Function %uint"""
    code = times(n, "%x$ = OpFunctionCall %uint %f@ %x@")
    return str(Assembly(code, f"%x{n}", types=types, functions=times(n, KEPT + function)))


def exports(n: int) -> str:
    """Each takes an image, and the module calls it too."""
    export = f"""%f@ = OpFunction %uint None %Reader %q@ = OpFunctionParameter %pImage %l@ = OpLabel
        %image@ = OpLoad %Image %q@ {FETCH} OpReturnValue %x$ OpFunctionEnd"""
    return str(
        Assembly(
            times(n, "%r@ = OpFunctionCall %uint %f@ %bound OpStore %word %r@"),
            front="OpCapability Linkage",
            notes="OpDecorate %bound DescriptorSet 1 OpDecorate %bound Binding 0 "
            + times(n, 'OpDecorate %f@ LinkageAttributes "f@" Export'),
            types="%Reader = OpTypeFunction %uint %pImage %bound = OpVariable %pImage UniformConstant",
            functions=times(n, export),
        )
    )


def declarations(n: int) -> str:
    """Repeated capabilities and many extensions, with code for which passes ask about them."""
    front = times(n, "OpCapability Geometry") + " " + times(n, 'OpExtension "SPV_X_number_@"')
    code = times(
        n,
        "%q@ = OpAccessChain %pImage %heap %x@ %image@ = OpLoad %Image %q@ "
        + FETCH.replace("Lod %c0", "Lod|ConstOffset %c0 %corner"),
    )
    notes = HEAP_NOTES + " " + times(n, "OpDecorate %q@ NonUniform")
    return str(Assembly(code, f"%x{n}", front, notes=notes, types=HEAP))


def inserts(n: int, lead: str = "") -> str:
    """Each insert is followed by an extract of a far older element. `lead` is a member to go through."""
    code = times(
        n,
        f"%a$ = OpCompositeInsert %Whole %x@ %a@ {lead} $ "
        f"%e@ = OpCompositeExtract %uint %a$ {lead} 1 %x$ = OpIMul %uint %x@ %e@",
    )
    whole = "OpTypeStruct %Row" if lead else "OpTypeArray %uint %length"
    types = f"""%length = OpConstant %uint {n + 1} %Row = OpTypeArray %uint %length %Whole = {whole}
        %a0 = OpUndef %Whole"""
    return str(Assembly(code, f"%x{n}", types=types))


def handles_through_branches(n: int) -> str:
    """One image variable, which each branch may assign again."""
    first = "%q = OpAccessChain %pImage %heap %x0 %g = OpLoad %Image %q OpStore %copy %g "
    step = f"""%c@t = OpIEqual %bool %x@ %c1 OpSelectionMerge %m@ None OpBranchConditional %c@t %b@ %m@
        %b@ = OpLabel %q@ = OpAccessChain %pImage %heap %x@ %g@ = OpLoad %Image %q@ OpStore %copy %g@
        OpBranch %m@ %m@ = OpLabel %image@ = OpLoad %Image %copy {FETCH}"""
    variables = "%copy = OpVariable %pCopy Function"
    return str(
        Assembly(
            first + times(n, step), f"%x{n}", notes=HEAP_NOTES, types=HEAP, variables=variables
        )
    )


def mark_through_calls(n: int) -> str:
    code = "%r = OpFunctionCall %uint %f0 %x0 %q = OpAccessChain %pImage %heap %r"
    code += " %image0 = OpLoad %Image %q " + times(1, FETCH)
    notes = HEAP_NOTES + " OpDecorate %x0 NonUniform"
    return str(Assembly(code, "%x1", notes=notes, types=HEAP, functions=chain_of_calls(n)))


def struct(n: int) -> str:
    return f"struct S {{ {times(n, 'uint m@;')} }};"


def filled(n: int) -> str:
    return f"uint a[{n}]; {times(n, 'a[@] = w[@];')}"


def taking_array(n: int) -> str:
    return f"uint f(uint a[{n}], uint i) {{ return a[0] + i * i; }}"


BRANCHY = "uint f(uint a) { if (a > 9u) return w[a]; return a * a; }"
TEXTURES = "layout(binding = 1) uniform usampler2D t[];"
SQUARES = "x = x * x + v@;"

AXES = {
    # Functions and declarations.
    "entry-points": Axis(400, entry_points, LEGALIZE),
    "kept-functions": Axis(300, kept_functions, LEGALIZE),
    "exports": Axis(300, exports, LEGALIZE),
    "declarations": Axis(400, declarations, LEGALIZE),
    "helpers-for-size": Axis(
        150,
        lambda n: shader(times(n, "x = f@(f@(x));"), times(n, BRANCHY.replace("f(", "f@("))),
        "-Os",
    ),
    "block-members": Axis(
        400,
        lambda n: shader(
            times(n, "x = x * x + m@;"),
            f"layout(binding = 1) buffer B {{ {times(2 * n, 'uint m@;')} }};",
        ),
        "--eliminate-dead-members -O",
    ),
    "statics-with-debug": Axis(
        200,
        lambda n: shader(times(n, "v@ = w[@] * x;") + times(n, SQUARES), times(n, "uint v@;")),
        glslang="-gVS",
    ),
    # Aggregates.
    "inserts": Axis(600, inserts),
    "nested-inserts": Axis(600, lambda n: inserts(n, "0")),
    "array-changed-and-passed": Axis(
        250, lambda n: shader(filled(n) + times(n, "a[@] = x; x = f(a, x);"), taking_array(n))
    ),
    "array-passed-in-branches": Axis(
        200, lambda n: shader(filled(n) + times(n, "if (x > @u) x = f(a, x);"), taking_array(n))
    ),
    "array-assigned-whole": Axis(
        250,
        lambda n: shader(
            f"uint a[{n}];" + times(n, "a = row; w[@] = x; x = x * x + a[@];"),
            f"layout(binding = 1) buffer B {{ uint row[{n}]; }};",
        ),
    ),
    "array-in-a-loop": Axis(
        300, lambda n: shader(filled(n + 1) + loop(times(n, "a[@] += a[$];")) + "x = a[0];")
    ),
    "array-nearly-evenly-spaced": Axis(
        300,
        lambda n: shader(
            filled(n) + f"a[{n - 1}] = y; uint c[{n}] = a;" + times(n, "x = c[x + @u];")
        ),
    ),
    "struct-copies": Axis(
        200,
        lambda n: shader(
            "S s, t;" + times(n, "s.m@ = w[@];") + times(n, "t = s; s.m@ = x; x = x * x + t.m@;"),
            struct(n),
        ),
    ),
    "struct-with-debug": Axis(
        200,
        lambda n: shader(
            "S s;" + times(n, "s.m@ = w[@];") + times(n, "x = x * x + s.m@;"), struct(n)
        ),
        glslang="-gVS",
    ),
    "vector-updates": Axis(
        400, lambda n: shader("uvec4 v = uvec4(y);" + times(n, "v.x = x; x = v.x * v.w + w[@];"))
    ),
    "constant-table": Axis(
        400,
        lambda n: shader(
            times(n, "x = table[x + @u];"), f"const uint table[] = {{ {times(n, '@u', ',')} }};"
        ),
    ),
    # Control flow.
    "breaks": Axis(500, lambda n: shader(loop(times(n, "x *= x; if (x == @u) break;")))),
    "continues": Axis(500, lambda n: shader(loop(times(n, "x *= x; if (x == @u) continue;")))),
    "breaks-never-taken": Axis(
        400, lambda n: shader("uint z = 0;" + loop(times(n, "x *= x; if (z == $u) break;")))
    ),
    "breaks-in-an-unrolled-loop": Axis(
        300,
        lambda n: shader(
            f"[[unroll]] for (uint i = 0; i < {n}u; i++) {{ x *= x; if (x == i) break; }}"
        ),
        "--loop-unroll -O",
    ),
    "returns-in-a-loop": Axis(
        250,
        lambda n: shader(
            "x = f(x, y);",
            f"uint f(uint x, uint y) {{ {loop(times(n, 'x *= x; if (x == @u) return w[@];'))} return x; }}",
        ),
    ),
    "empty-cases": Axis(600, lambda n: shader(switch(n, "x = @u; break;"))),
    "cases-after-a-long-one": Axis(
        400,
        lambda n: shader(
            switch(n, "w[@] = y; break;", f"default: {times(n, 'if (x > @u) x = w[x];')} break;")
        ),
    ),
    "calls-in-cases": Axis(300, lambda n: shader(switch(n, "x = f(x + @u); break;"), BRANCHY)),
    "falling-cases": Axis(400, lambda n: shader(switch(n, "x = w[x + @u];"))),
    "constant-switch": Axis(500, lambda n: shader("y = 7u;" + switch(n, "x = w[x + @u]; break;"))),
    "else-ifs": Axis(
        90, lambda n: shader(times(4, times(n, "if (y == @u) x = w[x]; else") + " x++;"))
    ),
    "selects": Axis(500, lambda n: shader(times(n, "if (x > @u) x = x * y;"))),
    "nested-loops-with-locals": Axis(
        90,
        lambda n: shader(
            times(
                n, "for (uint i = 0; i < y; i++) { uint v; if (x > i) v = w[x]; else v = i; x *= v;"
            )
            + "}" * n
        ),
    ),
    "known-conditions": Axis(
        400,
        lambda n: shader("uint v0 = 1;" + times(n, "uint v$ = 0; if (v@ > 0u) v$ = 1; x += v$;")),
    ),
    "constants-round-a-loop": Axis(
        300,
        lambda n: shader(
            times(n + 1, "uint v@ = 1;") + loop(times(n, "v@ = v$;") + f"v{n} = x;") + "x = v0;"
        ),
    ),
    "loop-invariants": Axis(
        300,
        lambda n: shader(loop(times(n, "x = w[x] + y * $u;"))),
        "-O --loop-invariant-code-motion",
    ),
    # Arithmetic and memory.
    "long-sum": Axis(600, lambda n: shader(times(n, "x += w[@];"))),
    "indices-in-a-row": Axis(500, lambda n: shader(times(n, "y++; x = x * x + w[y];"))),
    "chosen-texture-samples": Axis(
        150,
        lambda n: shader(
            times(n, "x += textureLod(t[nonuniformEXT(x)], vec2(y), 0.0).x;"), TEXTURES
        ),
        LEGALIZE,
    ),
    # Legalization.
    "handles-through-branches": Axis(250, handles_through_branches, HEAPS),
    "mark-through-calls": Axis(400, mark_through_calls, LEGALIZE),
    "mark-round-a-loop": Axis(
        300,
        lambda n: shader(
            times(n + 1, "uint v@ = w[@];")
            + loop(times(n, "v@ = v$;") + f"v{n} = nonuniformEXT(y + i);")
            + "x = texelFetch(t[v0], ivec2(0), 0).x;",
            TEXTURES,
        ),
        LEGALIZE,
    ),
}
