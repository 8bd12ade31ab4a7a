// flags: --convert-to-untyped --descriptor-scalar-replacement
// error: 'pair' cannot be split, because it is an untyped variable
#version 460
layout(binding = 0) buffer Data { uint word; } pair[2];

void main()
{
    pair[0].word = pair[1].word;
}
