/* For variables.gdb, which knows its lines by number. */
typedef struct {
    char tag;
    float2 at;
    int counts[2];
} Point;

struct __attribute__((packed)) node {
    char kind;
    struct node *next;
    union { int whole; short halves[2]; };
};

int twice(int id, int *calls) {
    int doubled = 2 * id;
    ++*calls;
    return doubled;
}

__attribute__((noinline)) void fill(int *cells, int value) {
    for (int i = 0; i < 3; i++)
        cells[i] = value + i;
}

kernel void k(global int *out, Point origin, local float *scratch, float scale) {
    local int tile[4];
    int id = get_global_id(0), calls = 0;
    const int unused = 6 * 7, table[8] = {1, 1, 2, 3, 5, 8, 13, 21};
    bool flag = id > 4;
    float4 v1 = (float4)(1, 2, 3, 4) * scale;
    short3 frame = (short3)(-1, id, 3);
    v1.y = -0.5f;
    Point p = origin;
    p.counts[1] = twice(id + 1, &calls);
    int cells[3];
    fill(cells, id);
    struct node last = {1, 0, {0x20001}}, first = {2, &last};
    tile[get_local_id(0)] = 10 * id;
    scratch[get_local_id(0)] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = tile[0];
    for (int i = 1; i < 4; i++) {
        int id = tile[i];
        if (id < 0)
            return;
        sum += id;
    }
    out[id] = sum + calls + first.next->halves[1];
}
