/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Rescanning, pasting, stringifying and variadic macros.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

bool same(constant char *a, constant char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(...) QUOTE(__VA_ARGS__)
#define JOIN3(a, b, c) a##b##c
#define TWICE(a) a * NEXT
#define NEXT(a) TWICE(a)
#define SELF (SELF + OTHER)
#define OTHER SELF
#define CALL(f, ...) f(0, ##__VA_ARGS__)
#define NOTHING()
#define SEVEN 7

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    CHECK(same(QUOTE( a  +/**/b, "c\n" '"' ), "a + b, \"c\\n\" '\"'"));
    CHECK(same(EXPANDED(SEVEN NOTHING()), "7") && same(QUOTE(SEVEN), "SEVEN"));
    CHECK(JOIN3(1, 2, 3) == 123 && JOIN3(, 4, ) == 4 && JOIN3(SEV, , EN) == 7 JOIN3(, , ));
    CHECK((one JOIN3(<, <, ) 3) == 8 && JOIN3(1e, +, 2f) == 100);
    CHECK(same(EXPANDED(TWICE(2)(9)), "2 * 9 * NEXT") && same(EXPANDED(SELF), "(SELF + SELF)"));
    CHECK(same(EXPANDED(CALL(g)), "g(0)") && CALL(max, 3) == 3 && CALL(clamp, 1, (id, 3)) == 1);
#line 500 "renamed.cl"
    CHECK(__LINE__ == 500 && same(__FILE__, "renamed.cl"));
    out[id] = failed;
}
