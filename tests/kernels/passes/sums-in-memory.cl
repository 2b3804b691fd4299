/*!
[test]
name: sums leave the loop
kernel_name: sums
global_size: 5
arg_in: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_out: 0 buffer int[10] 20 16 40 36 60 56 80 76 100 96
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 4
expect_ir: .kept

[test]
name: a loop that never runs touches nothing
kernel_name: far_away
global_size: 5
arg_in: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_out: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 0

[test]
name: lanes run for different times
kernel_name: divergent
global_size: 5
arg_in: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_out: 0 buffer int[10] 10 21 33 46 60 60 70 80 90 100
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 4

[test]
name: another access may be to the same place
kernel_name: aliased
global_size: 5
arg_in: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_out: 0 buffer int[10] 110 20 30 40 50 60 70 80 90 100
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 4
expect_ir: 0 times .kept

[test]
name: a store that may never happen stays where it is
kernel_name: sometimes
global_size: 5
arg_in: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_out: 0 buffer int[10] 10 24 30 44 50 60 70 80 90 100
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 4
expect_ir: 0 times .kept

[test]
name: the loop has a second way out
kernel_name: early
global_size: 5
arg_in: 0 buffer int[10] 10 20 30 40 50 60 70 80 90 100
arg_out: 0 buffer int[10] 11 23 36 50 60 60 70 80 90 100
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 4
!*/
#define KERNEL(name) kernel void name(global int *sum, global const int *in, int n)
#define ID ((int)get_global_id(0))

KERNEL(sums) {
    for (int i = 0; i < n; i++) {
        sum[2 * ID] += in[i];
        sum[2 * ID + 1] -= 1;
    }
}

KERNEL(far_away) {
    for (int i = 0; i < n; i++)
        sum[ID + (1 << 28)] += in[i];
}

KERNEL(divergent) {
    for (int i = 0; i < ID; i++)
        sum[ID] += in[i];
}

KERNEL(aliased) {
    if (ID == 0)
        for (int i = 0; i < n; i++)
            sum[0] += sum[i];
}

KERNEL(sometimes) {
    for (int i = 0; i < n; i++)
        if (ID & 1)
            sum[ID] += 1;
}

KERNEL(early) {
    for (int i = 0; i < n; i++) {
        sum[ID] += in[i];
        if (i == ID)
            break;
    }
}
