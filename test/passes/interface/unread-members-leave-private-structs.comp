// The variable index keeps the arrays in memory. Members that are only written go, with their
// stores, while blocks keep theirs.
// flags: -O
// flags: -Os --preserve-bindings
// runs
// has: %Cell = OpTypeStruct %uint$
// has: %Entry = OpTypeStruct %v2uint$
// has: %Numbers = OpTypeStruct %uint %uint %uint$
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
struct Cell { vec4 written; uint kept; float untouched; };
struct Entry { float written; uvec2 kept; };
shared Cell cells[4];
layout(push_constant) uniform Numbers { uint n0, n1, n2; };

void main()
{
    uint t = gl_LocalInvocationIndex;
    cells[t] = Cell(vec4(t), 5 * t, 0);
    cells[t].written.y = 2;
    Entry entries[3] = Entry[](Entry(1, uvec2(2, 3)), Entry(4, uvec2(5, 6)), Entry(7, uvec2(8, 9)));
    entries[n1].written = t;
    entries[n2].kept.x = t;
    barrier();
    results[t] = cells[3 - t].kept + entries[t % 3].kept.x;
}
