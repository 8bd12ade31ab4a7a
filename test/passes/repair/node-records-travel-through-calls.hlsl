// dxc: -T lib_6_8 -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl --scalar-block-layout
// flags: --legalize-hlsl -O --scalar-block-layout
// has: (?s)(%\w+) = OpAllocateNodePayloadsAMDX.*OpStore.*OpEnqueueNodePayloadsAMDX \1\n
// has: OpNodePayloadArrayLengthAMDX %uint %in_var_jobs
// lacks: OpVariable \S+ Function|OpFunctionCall
struct Job { uint depth; float3 place; };

[noinline] uint deepest(GroupNodeInputRecords<Job> jobs) { return jobs[jobs.Count() - 1].depth; }
[noinline] void fill(GroupNodeOutputRecords<Job> records, uint at, uint depth) { records[at].depth = depth; }
GroupNodeOutputRecords<Job> same(GroupNodeOutputRecords<Job> records) { return records; }

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
void split([MaxRecords(4)] GroupNodeInputRecords<Job> jobs, [MaxRecords(4)] NodeOutput<Job> deeper,
           uint thread : SV_GroupIndex) {
  GroupNodeOutputRecords<Job> records = deeper.GetGroupNodeOutputRecords(4);
  records[thread] = jobs[0];
  fill(same(records), thread, deepest(jobs));
  same(records).OutputComplete();
}
