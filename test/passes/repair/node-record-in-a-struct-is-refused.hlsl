// dxc: -T lib_6_8 -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// error: node-record-lost
struct Job { uint depth; };
struct Work { ThreadNodeOutputRecords<Job> record; };

[Shader("node")] [NodeLaunch("thread")]
void split([MaxRecords(1)] NodeOutput<Job> deeper) {
  Work work;
  work.record = deeper.GetThreadNodeOutputRecords(1);
  work.record.OutputComplete();
}
