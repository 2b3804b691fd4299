// options: -cl-std=CL2.0
int counter;                                    // error: program-scope global variables
global int total = 0;                           // error: program-scope global variables
kernel void k(int *p);                          // error: point to the generic address space
kernel void list(global int *global *p);
void both(read_only write_only image2d_t i);    // error: more than one access

void f(int *any, constant int *fixed, global int *g, local int *l, atomic_int *a)
{
    static int calls;                           // error: program-scope global variables
    generic int lone;                           // error: only what a pointer points to
    private int *own = any;                     // error: address spaces differ
    any = fixed;                                // error: address spaces differ
    fixed = (constant int *)any;                // error: address spaces differ
    g = (global int *)any;
    any = *g ? g : l;                           // error: address spaces differ
    g = to_global(fixed);                       // error: not to constant memory
    *a += 1;                                    // error: an atomic object
    atomic_fetch_add((atomic_float *)a, 1);     // error: no overload
}

void images(read_write image2d_t image, sampler_t sampler)
{
    write_imagef(image, (int2)0, read_imagef(image, (int2)0));
    read_imagef(image, sampler, (int2)0);       // error: no overload
}
// ----
// options: -cl-std=CL3.0 -Werror
__attribute__((overloadable)) char pick(local int *p);
__attribute__((overloadable)) short pick(int *p);
__attribute__((overloadable)) int pick(atomic_int *p);
__attribute__((overloadable)) long pick(void *p);
void f(local int *l, global int *g, global atomic_int *a, global float *other)
{
    _Static_assert(sizeof pick(l) == 1 && sizeof pick(g) == 2 && sizeof pick(a) == 4, "");
    _Static_assert(sizeof pick(other) == 8, "");
}
// ----
int generic(int memory_order_relaxed, int atomic_int) { return memory_order_relaxed + atomic_int; }
void f(__generic int *p);                       // error: needs -cl-std=CL2.0
void g(int *p) { to_global(p); }                // error: not declared
void h(int n) { ctz(n); }                       // error: not declared
