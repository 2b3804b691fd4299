/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Structs and unions as values: copied, passed, returned and laid out.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

typedef struct { char tag; float2 point; short list[3]; } item;
typedef struct { int head; item items[12]; int padding[1000]; } large;
typedef struct __attribute__((packed)) { char c; int i; long l; } packed;
typedef union { struct { float x, y; }; float both[2]; } __attribute__((aligned(16))) pair;

item make(int n)
{
    if (n & 1)
        return (item){-1, (float2)(n), {n}};
    item even = {2, {n, 0}, {1, 2, 3}};
    return even;
}

int spoil(large copy, int index)
{
    copy.items[index].tag++;
    return copy.items[index].tag + copy.head;
}

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    item a = make(id), b = make(id + 1), c;
    CHECK(a.point.x == id && a.tag == (id & 1 ? -1 : 2) && make(id).list[2] == (id & 1 ? 0 : 3));
    c = a = id & 1 ? b : a;
    CHECK(c.tag == 2 && a.list[1] == 2 && (id, b).point.x == id + 1);
    a = (item){a.list[2], a.point.yx, {a.tag}};
    CHECK(a.tag == 3 && a.point.x == 0 && a.list[0] == 2 && a.list[2] == 0);

    large whole = {100};
    whole.items[id] = c;
    CHECK(spoil(whole, id) == 103 && whole.items[id].tag == 2 && spoil(whole, (id + 1) % 12) == 101);

    packed tight[2] = {{1, 2, 3}, {4, 5, 6}};
    CHECK(sizeof tight == 26 && tight[id & 1].l == 3 + 3 * (id & 1));
    pair p = {{1, id}}, q = p;
    CHECK(q.both[1] == id && q.x == 1 && sizeof q == 16 && (size_t)&q % 16 == 0);
    CHECK(sizeof(item) == 24 && (size_t)&((item *)0)->list[1] == 18);
    out[id] = failed;
}
