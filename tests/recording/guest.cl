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

/* The kernels of the case "sources". */
#define ID get_global_id(0)

#define TAPS(name, count)                                                                          \
    kernel void name(ARGUMENTS) {                                                                  \
        float sum = 0;                                                                             \
        for (int k = 0; k < count; k++)                                                            \
            sum += a[ID + k] * a[k];                                                               \
        b[ID] = sum;                                                                               \
    }
TAPS(taps_2, 2)
TAPS(taps_16, 16)
TAPS(taps_30, 30)

kernel void built_ins(ARGUMENTS) {
    float x = a[ID], unused = erf(x);
    float4 v = normalize(vload4(ID, a));
    b[ID] = pown(x, trips[ID]) + sinh(x) + fmod(x, v.x) + dot(v, v) + copysign(x, v.y);
}

kernel void short_branch(ARGUMENTS) {
    float x = a[ID];
    if (ID % 4 == 0)
        x = x / 3;
    b[ID] = x;
}

/* Loops whose iterations are known, bounded, and neither. */
kernel void nests(ARGUMENTS) {
    float x = a[ID];
    for (int i = 0; i < 40; i++)
        for (int j = i & 1; j < 50; j += 2)
            x = sqrt(x);
    for (int i = -100; i < 3; i++)
        for (int j = 0; j < 20; j++)
            x = x * x;
    for (int i = 7; i < 100; i += 9)
        for (int j = 0; j < 30; j++) {
            if (j == i)
                break;
            x = exp(x);
        }
    b[ID] = x;
}

#define TILES(name, early, late)                                                                   \
    kernel void name(ARGUMENTS) {                                                                  \
        local float tiles[2][32];                                                                  \
        float sum = 0;                                                                             \
        for (int tile = 0; tile < 8; tile++) {                                                     \
            event_t copy = async_work_group_strided_copy(tiles[tile & 1], a + tile, 32, 16, 0);    \
            early;                                                                                 \
            for (int i = 0; i < 200; i++)                                                          \
                sum += tiles[~tile & 1][i & 31];                                                   \
            late;                                                                                  \
        }                                                                                          \
        event_t back = async_work_group_copy(b + 32 * get_group_id(0), tiles[0], 32, 0);           \
        wait_group_events(1, &back);                                                               \
        if (sum == 1)                                                                              \
            tiles[0][0] = 0;                                                                       \
    }
TILES(waits_at_once, wait_group_events(1, &copy), )
TILES(waits_later, , wait_group_events(1, &copy))

/* Half go to one counter, and the rest to one of 64 that have a line each. */
kernel void skewed(ARGUMENTS) {
    atomic_inc((global int *)b + (ID & 1 ? 0 : 16 * (1 + ID / 2 % 64)));
}

/* Where it writes follows from an atomic, and from local memory. */
kernel void compact(ARGUMENTS) {
    local int first;
    if (get_local_id(0) == 0)
        first = atomic_add((global int *)a, get_local_size(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    b[first + get_local_id(0)] = 1;
}

/* Far longer than a sample, which has to stop and yet see that it goes over its part four times. */
kernel void passes(ARGUMENTS) {
    float sum = 0;
    for (int pass = 0; pass < 4; pass++)
        for (int i = 0; i < 512; i++)
            sum += a[i * 64 + get_local_id(0)];
    b[ID] = sum;
}

/* Which memory it writes shows only as it runs. */
kernel void either_space(ARGUMENTS) {
    local float spare[64];
    float *target = ID % 2 ? (float *)spare + get_local_id(0) : (float *)b + 8 * ID;
    *target = 1;
}

kernel void strided(ARGUMENTS, int stride) {
    b[ID] = a[ID * stride];
}

kernel void gather(ARGUMENTS) {
    b[ID] = a[trips[ID]];
}
