// Outputs that seem constant or equal, and are not.
#version 460
layout(constant_id = 0) const float tuned = 0.5;
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(binding = 0) buffer Seen { float seen[]; };
layout(location = 0) out float chosen;
layout(location = 1) out float overwritten;
layout(location = 2) out float original;
layout(location = 3) out float last_round;
layout(location = 4) out float earlier_round;
layout(location = 5) noperspective out float linear;
layout(location = 6) out float specialized;
layout(location = 7) out vec2 offset;
layout(location = 8) out float effect;
layout(location = 9) out float per_sample;
float record() { return seen[gl_VertexIndex] = a.w; }
void main() {
    gl_Position = position * (1 + a.x);
    if (a.x > 0.5) chosen = 1; else chosen = 2;
    overwritten = original = linear = a.y;
    if (a.z > 0.5) overwritten = 0;
    for (float x = a.x; ; x += 1) {
        last_round = x;
        if (x > 2 + a.y) break;
        earlier_round = x;
    }
    specialized = tuned;
    offset = a.yz;
    effect = record();
    per_sample = 0.5;
}
