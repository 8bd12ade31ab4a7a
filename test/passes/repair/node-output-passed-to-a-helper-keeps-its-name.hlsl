// dxc: -T lib_6_8 -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl -O
// lacks: "target"
// count 3: OpEnqueueNodePayloadsAMDX
// has: (?s)OpDecorateId %(\w+) PayloadNodeBaseIndexAMDX %uint_3.*OpAllocateNodePayloadsAMDX %_ptr_NodePayloadAMDX_\1\s
struct Job { uint depth; };

void send(NodeOutput<Job> target, uint depth) {
  if (!target.IsValid()) return;
  ThreadNodeOutputRecords<Job> record = target.GetThreadNodeOutputRecords(1);
  record.Get().depth = depth;
  record.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")]
void split(ThreadNodeInputRecord<Job> job, [MaxRecords(1)] NodeOutput<Job> left,
           [MaxRecords(2)] [NodeID("far", 3)] NodeOutput<Job> right, [MaxRecords(5)] EmptyNodeOutput tick) {
  send(left, job.Get().depth);
  send(right, 7);
  tick.ThreadIncrementOutputCount(2);
}
