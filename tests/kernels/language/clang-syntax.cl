/*!
[config]
build_options: -w

[test]
kernel_name: ranges
global_size: 8
arg_in: 0 buffer int[8] -9 -3 0 3 4 9 10 2147483647
arg_out: 0 buffer int[8] 0 11 11 11 22 22 0 33

[test]
kernel_name: initialisers
global_size: 1
arg_out: 0 buffer int[14] 1 7 7 9 0 7 3 4 4 3 5 1 2 30

[test]
kernel_name: from_constants
global_size: 1
arg_out: 0 buffer int[8] 34 12 -3 5 98 99 3 2

[test]
kernel_name: choices
global_size: 2
arg_out: 0 buffer int[16] 9 1 1 2 3 12 5 1 1 1 1 2 3 12 5 1

[test]
kernel_name: optional_arguments
global_size: 1
arg_out: 0 buffer int[8] 1 6 1 12 1 4 1 1

[test]
kernel_name: redeclared
global_size: 2
arg_out: 0 buffer int[2] 103 104
!*/

/* The second switch has a case in a nested statement, so it is lowered the other way. */
kernel void ranges(global int *a) {
    int x = a[get_global_id(0)], r = 0;
    switch (x) {
    case -3 ... 3: r = 1; break;
    case 4 ... 9: r = 2; break;
    case 12 ... 11: r = 9; break;
    case 100 ... INT_MAX: r = 3;
    }
    switch ((long)x) {
    case -3 ... 3: r += 10; break;
        if (r) {
        case 4 ... 9: r += 20; break;
        }
    case 100 ... LONG_MAX: r += 30;
    }
    a[get_global_id(0)] = r;
}

typedef struct { int rows, columns; } shape;
typedef struct { int count; short item[]; } list;
constant list primes = {3, {2, 3, 5}};
constant shape after = {rows: 8, columns: 8};
constant int sevens[] = {[1 ... 5] = 7, [3] 9, [4] = 0};
constant shape grid[2][2] = {[0 ... 1] = {[0 ... 1] = {3, 4}}};

kernel void initialisers(global int *out) {
    int spare[2] = {1, 2, 3, {4}}, one = {1, 2};
    shape s = {10, 20, 30};
    out[0] = one;
    for (int i = 1; i < 6; i++)
        out[i] = sevens[i];
    out[6] = grid[1][1].rows;
    out[7] = grid[1][0].columns;
    out[8] = sizeof(list);
    out[9] = primes.count;
    out[10] = primes.item[2];
    out[11] = spare[0];
    out[12] = spare[1];
    out[13] = s.rows + s.columns;
}

typedef struct { shape size; constant char *name; } named;
constant shape small = {1, 2}, large = {3, 4};
constant shape order[] = {large, small};
constant char below = -3;
constant int4 four = (int4)(2, 3, 4, 5);
constant named first = {small, "abc"};
constant named copies[] = {first, {order[0], first.name + 1}};
constant int made[] = {order[0].rows * 10 + large.columns, copies[0].size.rows * 10 + 2, below, four.w};

kernel void from_constants(global int *out) {
    char sized[large.rows];
    for (int i = 0; i < 4; i++)
        out[i] = made[i];
    out[4] = copies[0].name[1];
    out[5] = copies[1].name[1];
    out[6] = sizeof sized;
    switch (out[3] - 4) {
    case small.rows: out[7] = 2;
    }
}

int twice(int x) { return 2 * x; }
float thrice(float x) { return 3 * x; }
#define KIND(x) _Generic(x, int: 1, default: 3, float: 2, global const int *: 4)
enum narrow : uchar { NARROW = 200 };

__extension__ _Noreturn void never(void);

kernel void choices(global int *_Nonnull out) {
    int i = get_global_id(0), calls = 0;
    out += 8 * i;
    out[0] = (calls++, i) ?: 9;
    out[1] = calls;
    out[2] = KIND(i);
    out[3] = KIND(1.0f);
    out[4] = KIND(out);
    out[5] = _Generic(4.0f, int: twice, float: thrice)(4.0f);
    __auto_type half_way = 2.5f;
    out[6] = half_way * 2;
    _Bool is_set = 256;
    out[7] = is_set * sizeof(enum narrow);
}

#define SUM(a, ...) (a __VA_OPT__(+ twice(__VA_ARGS__) + 1))
#define JOIN(a, ...) a##__VA_OPT__(2)
#define TEXT(...) #__VA_OPT__(a (__VA_ARGS__))
#define NOTHING
#if defined __has_builtin && __has_builtin(__builtin_expect) && __has_builtin(__builtin_sqrtf) && \
    __has_builtin(__builtin_clzll) && !__has_builtin(__builtin_other) && !__has_builtin(__sinh)
#define HAS 1
#endif
#ifdef MISSING
#elifndef HAS
#elifdef HAS
#define CHOSEN (__is_identifier(word) && !__is_identifier(while) && !__has_c_attribute(other))
#endif

kernel void optional_arguments(global int *out) {
    out[0] = SUM(1, NOTHING);
    out[1] = SUM(1, 2);
    out[2] = JOIN(1);
    out[3] = JOIN(1, x);
    out[4] = sizeof TEXT();
    out[5] = sizeof TEXT(b) - 2;
    out[6] = HAS;
    out[7] = CHOSEN;
}

/* Only `min` gets a body, after its use. Nothing can reach `trace`. */
__attribute__((overloadable)) int max(int, int);
__attribute__((overloadable)) int min(int, int);
__attribute__((overloadable)) size_t get_global_id(uint);
shape trace(int);

void maybe(int is_traced) {
    if (is_traced)
        trace(1);
}

kernel void redeclared(global int *out) {
    int i = get_global_id(0), level = 0;
    out[i] = max(i + 3, 0) + min(1, 2) + (0 && trace(i).rows);
    maybe(level);
    maybe(sevens[4]);
    switch (level) {
    case 1: trace(2);
    }
    while (level > 1)
        trace(3);
    return;
    trace(4);
}

__attribute__((overloadable)) int min(int a, int b) { return 100; }
