// flags: --set-spec-const-default-value "1:2 1:3"
// flags: --set-spec-const-default-value "1: 2"
// flags: --set-spec-const-default-value=one:2
// error: set-spec-const-default-value
#version 460

void main() {}
