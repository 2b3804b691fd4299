/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Designators, omitted braces, strings, and the zeros for what is left out.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

typedef struct { int a; int b[2]; struct { int c, d; }; char name[4]; } record;

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    record flat[] = {1, 2, 3, 4, 5, "abc", id};
    CHECK(sizeof flat == 2 * sizeof(record) && flat[0].d == 5 && flat[0].name[2] == 'c');
    CHECK(flat[1].a == id && flat[1].b[1] == 0 && flat[1].name[0] == 0);
    record named = {.b[1] = 7, 8, .d = id, "wxyz", .a = 1};
    CHECK(named.a == 1 && named.b[0] == 0 && named.b[1] == 7 && named.c == 8 && named.d == id);
    CHECK(named.name[3] == 'z');
    int sparse[] = {[5] = 1, 2, [1] = 3, 4};
    CHECK(sizeof sparse == 28 && sparse[6] == 2 && sparse[2] == 4 && sparse[3] == 0);
    int replaced[2][2] = {[0] = {1, 2}, [0] = {3}};
    CHECK(replaced[0][0] == 3 && replaced[0][1] == 0);
    record copied[2] = {named, {.c = 2}};
    CHECK(copied[0].d == id && copied[1].c == 2);
    char text[] = {"a\0b" "\x63"};
    CHECK(sizeof text == 5 && text[3] == 'c');
    const short table[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, -8};
    CHECK(table[id] == (id < 11 ? "31415926535"[id] - '0' : -8));
    for (int round = 0; round < 2; round++) {
        int fresh[200] = {one}, scratch[8] = {1, 2, 3, 4, 5, 6, 7, 8};
        CHECK(fresh[id + 1] == 0 && scratch[id & 7] == (id & 7) + 1);
        fresh[id + 1] = scratch[id & 7] = -1;
    }
    int *chosen = id & 1 ? (int[]){1, 2} : (int[]){3, 4};
    CHECK(chosen[1] == (id & 1 ? 2 : 4));
    out[id] = failed;
}
