// flags: --set-spec-const-default-value "2:6 9:1"
// warning: constant 9, which the module does not have; its constants are: 2 'taps'
// has: %taps = OpSpecConstant %int 6
#version 460
layout(local_size_x = 1) in;
layout(constant_id = 2) const int taps = 4;
layout(binding = 0) buffer Data { int word; };

void main() { word = taps; }
