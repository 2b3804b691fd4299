/*!
[test]
name: chosen, swapped and advanced
global_size: 20
local_size: 20
arg_in: 0 buffer int[20] repeat 0
arg_out: 0 buffer int[20] \
  10 1011 1083 63 1226 1009 13 1025 1150 104 1020 1013 53 1071 1306 5 1023 1019 80 1121
arg_in: 1 buffer int[30] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 buffer int[30] repeat 10 20 30
!*/

/* The lanes of one pointer lead into different buffers, or to different private variables. */
kernel void k(global int *out, global const int *a, global const int *b)
{
    int id = get_global_id(0), sum = 0, bonus = 0, unused = 0;
    global const int *here = (id & 1 ? a : b) + id, *there = id & 1 ? b : a;
    for (int turn = 0; turn < id % 5; turn++) {
        sum = sum * 2 + *here;
        global const int *next = here + 2;
        here = there;
        there = next;
    }
    int *target = id % 3 ? &bonus : &unused;
    *target = 1000;
    global int *end = out + get_global_size(0);
    end[id - (int)get_global_size(0)] = sum + bonus + *here;
}
