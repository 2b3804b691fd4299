// Many accesses to local memory in each iteration.
// global: 256
// local: 64
// args: i32[1024] i32:20
kernel void run(global int4 *values, int rounds) {
    local int4 rows[64][4];
    local int4 *own = rows[get_local_id(0)];
    own[0] = own[1] = own[2] = own[3] = values[get_global_id(0)];
    for (int i = 0; i < rounds; i++)
        own[i & 3] = own[(i + 1) & 3].yzwx;
    values[get_global_id(0)] = own[rounds & 3];
}
