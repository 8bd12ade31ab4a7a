// flags: --eliminate-dead-outputs=0,Positions
// flags: --eliminate-dead-outputs=-1
// error: it must list locations
#version 460
void main() {}
