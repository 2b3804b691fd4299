/*!
[test]
name: two running minima that all lanes share, which GCC 12 vectorises wrongly if it may
global_size: 16
arg_in: 0 buffer int[128] repeat -1 6 7 8 9 10 11 12
arg_out: 1 buffer int[16] repeat -1
!*/

kernel void k(global const int *values, global int *least) {
    int even = INT_MAX, odd = INT_MAX;
    for (int i = 0; i < 128; i += 2) {
        even = min(even, values[i]);
        odd = min(odd, values[i + 1]);
    }
    least[get_global_id(0)] = min(even, odd);
}
