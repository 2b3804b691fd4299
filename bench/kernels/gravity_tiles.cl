// The pull of all bodies on each, and its potential, with the bodies staged in local memory.
// global: 3072
// local: 128
// args: f32[12288] f32[12288]=0 local[2048] f32:0.01
kernel void run(global const float4 *bodies, global float4 *fields, local float4 *staged,
                float softening) {
    int me = get_local_id(0), size = get_local_size(0);
    float3 place = bodies[get_global_id(0)].xyz, pull = 0;
    float potential = 0;
    for (int tile = 0; tile < get_num_groups(0); tile++) {
        staged[me] = bodies[tile * size + me];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < size; i++) {
            float3 towards = staged[i].xyz - place;
            float nearness = rsqrt(dot(towards, towards) + softening);
            potential -= staged[i].w * nearness;
            pull += towards * (staged[i].w * nearness * nearness * nearness);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    fields[get_global_id(0)] = (float4)(pull, potential);
}
