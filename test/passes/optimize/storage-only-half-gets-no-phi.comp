// flags: -O
// lacks: OpPhi %half
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require
layout(binding=0) uniform U { float16_t h[4]; float t; };
layout(binding=1) buffer B { float o; float16_t q; };
void main(){ float a=0; int i=0; [[unroll]] do { a+=float(h[i]); if(a>t) break; if(i==3) break; i++; } while(true); o=a; q=h[i]; }
