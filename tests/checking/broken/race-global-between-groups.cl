/*!
[test]
global_size: 2
local_size: 1
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] any
!*/
/* A barrier orders only its own work-group. */
kernel void k(global int *data) {
    int i = get_global_id(0);
    for (int turn = 0; turn < 2; turn++) {
        if (turn == i)
            data[2] += 1;
            //^ data race: * of 4 bytes at offset 8 of global argument 'data' *
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
