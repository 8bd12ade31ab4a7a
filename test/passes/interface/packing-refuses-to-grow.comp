// flags: --struct-packing=Tight:std140
// flags: --struct-packing=Missing:std140
// error: member 1 of 'Tight' would move from offset 4 to 16|no struct is named 'Missing'.* 'Results', 'Tight'
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Tight { uint a; uint list[2]; };

void main()
{
    results[0] = a;
}
