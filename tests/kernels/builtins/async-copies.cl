/*!
[config]
dimensions: 2
global_size: 6 2
local_size: 3 2

[test]
name: more elements than work-items, gathered and then scattered
arg_in: 0 buffer int[32] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 \
  17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
arg_in: 1 buffer int[32] repeat 0
arg_out: 1 buffer int[32] 150 0 130 0 110 0 90 0 70 0 50 0 30 0 10 0 \
  310 0 290 0 270 0 250 0 230 0 210 0 190 0 170 0

[test]
name: a vector of three is copied with its padding
kernel_name: triples
arg_in: 0 buffer char[16] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
arg_out: 1 buffer char[16] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
!*/

kernel void k(global const int *in, global int *out)
{
    local int fetched[8], reversed[8];
    size_t start = 16 * get_group_id(0);
    prefetch(in + start, 16);
    event_t event = async_work_group_strided_copy(fetched, in + start, 8, 2, 0);
    wait_group_events(1, &event);
    for (size_t i = get_local_id(1) * 3 + get_local_id(0); i < 8; i += 6)
        reversed[i] = 10 * fetched[7 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_strided_copy(out + start, reversed, 8, 2, 0);
    wait_group_events(1, &event);
}

kernel void triples(global const char3 *in, global char3 *out)
{
    local char3 pair[2];
    size_t start = 2 * get_group_id(0);
    event_t event = async_work_group_copy(pair, in + start, 1, 0);
    event = async_work_group_copy(pair + 1, in + start + 1, 1, event);
    wait_group_events(1, &event);
    event = async_work_group_copy(out + start, pair, 2, 0);
    wait_group_events(1, &event);
}
