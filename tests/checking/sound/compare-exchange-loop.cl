/*!
[test]
global_size: 16
local_size: 4
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 16
!*/
/* The first guess is read while others update. */
kernel void k(volatile global int *sum) {
    int guess;
    do
        guess = *sum;
    while (atomic_cmpxchg(sum, guess, guess + 1) != guess);
}
