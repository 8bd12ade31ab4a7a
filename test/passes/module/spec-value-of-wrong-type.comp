// flags: --set-spec-const-default-value=2:0.5
// flags: --set-spec-const-default-value=2:2147483648
// flags: --set-spec-const-default-value=3:-1
// flags: --set-spec-const-default-value=4:2
// flags: --set-spec-const-default-value=5:true
// flags: --set-spec-const-default-value=5:1e39
// error: constant \d \('\w+'\) cannot be '\S+'; give
#version 460
layout(constant_id = 2) const int taps = 4;
layout(constant_id = 3) const uint rounds = 4;
layout(constant_id = 4) const bool soft = false;
layout(constant_id = 5) const float gain = 1;
layout(binding = 0) buffer Data { float word; };

void main() { word = soft ? taps : rounds * gain; }
