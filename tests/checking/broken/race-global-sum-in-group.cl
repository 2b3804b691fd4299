/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] any
!*/
kernel void k(global int *sum) {
    *sum += 1;
    //^ data race: read of 4 bytes at offset 0 of global argument 'sum' * by work-item 1 *
}
