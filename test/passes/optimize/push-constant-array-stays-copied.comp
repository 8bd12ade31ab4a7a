// flags: -O
// has: OpVariable \S+ Function
#version 460
layout(local_size_x=64) in;
layout(push_constant) uniform P { float v[3]; } pc;
layout(binding=1) buffer B { float o[64]; };
void main(){ float a[3]=pc.v; o[gl_LocalInvocationIndex]=a[gl_LocalInvocationIndex%3]; }
