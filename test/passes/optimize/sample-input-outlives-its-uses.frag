// flags: -O
// has: Sample
// lacks: %unread
#version 460
layout(location = 0) sample in float per_sample;
layout(location = 1) in float unread;
layout(location = 0) out float colour;
void main() { float dead = per_sample + unread; colour = 1; }
