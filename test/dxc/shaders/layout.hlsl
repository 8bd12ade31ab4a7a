// dxc: -T cs_6_0 -fvk-use-dx-layout
struct Item { float2 first; float3 second; float3 third; };
RWStructuredBuffer<Item> items;
[numthreads(1, 1, 1)]
void main() { items[0].third = items[1].second; }
