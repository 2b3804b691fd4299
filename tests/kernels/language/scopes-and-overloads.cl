/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Names that hide one another, and the program's own overloads.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

typedef int number;
typedef unsigned int uint;
struct shape { int sides; };

__attribute__((overloadable)) int which(int x) { return 1; }
__attribute__((overloadable)) int which(float x) { return 2; }
__attribute__((overloadable)) int which(float2 x) { return 3; }
__attribute__((overloadable)) int which(global int *x) { return 4; }
__attribute__((overloadable)) int which(int *x) { return 5; }
__attribute__((overloadable)) int length(struct shape s) { return s.sides; }

static inline int later(int);

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    CHECK(which((char)1) == 1 && which(1.0f) == 2 && which((float2)1) == 3);
    CHECK(which(out) == 4 && which(&one) == 5 && later(id) == id + 1);
    CHECK(length((struct shape){4}) == 4 && length(-2.0f) == 2 && (min)(id, 0) == 0);
    {
        number number = 2, step = number * 3;
        struct shape { char sides; } shape = {step};
        CHECK(sizeof shape == 1 && shape.sides == 6);
    }
    for (number id = 0; id < 1; id++)
        CHECK(id == 0 && sizeof(struct shape) == 4);
    out[id] = failed;
}

static inline int later(int x)
{
    return x + 1;
}
