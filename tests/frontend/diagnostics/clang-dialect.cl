typedef struct { int n, a[]; } list;
constant int backwards[4] = {[2 ... 1] = 1};      // error: no such element
extern constant int elsewhere;
constant int unknown = elsewhere;                 // error: constant initialiser
constant int pair[2] = {1, 2}, beyond = pair[2];  // error: constant initialiser
enum small : char { LARGE = 200 };                // error: does not hold

void f(int n, constant int *fixed, float2 v)
{
    list filled = {1, {2}};                       // error: only in constant memory
    n = _Generic(n, float: 1);                    // error: no case for 'int'
    __builtin_memcpy(fixed, &n, 4);               // error: no overload
    __builtin_memcpy(n, &n, 4);                   // error: two pointers
    v = __builtin_shufflevector(v, v, 0, 4);      // error: indices within
    n = __builtin_expect();                       // error: more arguments
    __auto_type nothing;                          // error: expected '='
    switch (n) {
    case -5 ... 5:
    case 5:;                                      // error: already has this case
    }
}
// ----
#define NESTED(...) __VA_OPT__(__VA_OPT__(x))     // error: cannot be nested
// ----
void missing(void);
void maybe(int n) { if (n) missing(); }           // error: never defined
kernel void k(int n) { maybe(0); maybe(n); }
// ----
void step(global int *state);
kernel void k(global int *p) { step(p); }         // error: never defined
// ----
kernel void k(read_only pipe int in);             // error: does not have pipes
void f(void)
{
    __asm__ volatile("" : : : "memory");          // error: inline assembly
    asm("nop");                                   // error: inline assembly
    queue_t queue;                                // error: device-side enqueue
    int (^block)(void) = ^{ return 1; };          // error: blocks
    sub_group_barrier(0);                         // error: sub-groups
}
// ----
// options: -Werror
int printf(constant const char *format, ...) __attribute__((format(printf, 1, 2)));
__attribute__((malloc, no_sanitize("address"), section("text"))) global void *g(void);
__attribute__((amdgpu_waves_per_eu(2), overloadable)) kernel void k(void) {}
