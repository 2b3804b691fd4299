/* Kernels whose work can be counted by hand. Each is given three buffers with an element for each
 * work-item, and the first holds guest.h's trips_of. */
#define ARGUMENTS global const int *trips, global float *a, global float *b
#define ITEM (get_global_id(1) * get_global_size(0) + get_global_id(0))

kernel void ramp(ARGUMENTS) {
    int count = trips[ITEM];
    float value = 1;
    for (int i = 0; i < count; i++)
        value = value * 1.5f + 1;
    a[ITEM] = value;
    if (count > 6)
        b[ITEM] = value;
}

kernel void nested(ARGUMENTS) {
    int count = trips[ITEM];
    for (long i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            if (j == 9)
                return;
            if (j & 1)
                a[ITEM] += 1;
        }
    }
    b[ITEM] = 0;
}

kernel void rounds(ARGUMENTS) {
    local int shared[256];
    int count = trips[get_group_id(0)];
    for (int i = 0; i < count; i++) {
        if (get_local_id(0) < i)
            shared[get_local_id(0)] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void choice(ARGUMENTS) {
    global float *target = trips[ITEM] > 6 ? a : b;
    target[ITEM] = 1;
}

kernel void kinds(ARGUMENTS) {
    float x = a[ITEM];
    a[ITEM] = sqrt(x) / exp(x);
    atomic_inc((global int *)b);
    b[ITEM / (trips[ITEM] + 1) + 1] = cos(1 / (double)x);
}

/* More turns, each with work of its own, than there are counters for. */
#define STORES_1 *(volatile global float *)&a[ITEM] = 0;
#define STORES_2 STORES_1 STORES_1
#define STORES_4 STORES_2 STORES_2
#define STORES_8 STORES_4 STORES_4
#define TURN(n)                                                                                    \
    if (count > (n) % 13) {                                                                        \
        if ((n) & 1) { STORES_1 }                                                                  \
        if ((n) & 2) { STORES_2 }                                                                  \
        if ((n) & 4) { STORES_4 }                                                                  \
        if ((n) & 8) { STORES_8 }                                                                  \
        if ((n) & 16) b[ITEM] = 0;                                                                 \
    }
#define TURNS_4(n) TURN(n) TURN(n + 1) TURN(n + 2) TURN(n + 3)
#define TURNS_16(n) TURNS_4(n) TURNS_4(n + 4) TURNS_4(n + 8) TURNS_4(n + 12)

kernel void turns(ARGUMENTS) {
    int count = trips[ITEM];
    TURNS_16(1) TURNS_16(17) TURNS_4(33)
}

kernel void pixels(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_image_height(from) - 1);
    write_imagef(to, at, read_imagef(from, at));
}
