/* What changes layout or meaning under clang, and is not implemented, is an error. */
void release(int *p);
void f(void) { int x __attribute__((cleanup(release))); } // error: 'cleanup' is not supported
void g(void) __attribute__((alias("f"))); // error: 'alias' is not supported
void h(int n) __attribute__((__enable_if__(n, ""))); // error: is not supported
void i(__attribute__((address_space(1))) int *p); // error: 'address_space' is not supported
union __attribute__((transparent_union)) u { int i; }; // error: is not supported
typedef int huge __attribute__((mode(TI))); // error: the mode 'TI'
typedef int real __attribute__((mode(SF))); // error: does not apply to 'int'
typedef int odd __attribute__((vector_size(10))); // error: 2, 3, 4, 8 or 16
enum __attribute__((mode(QI))) narrow { NARROW }; // error: cannot have this attribute
constant int fallback __attribute__((weak)) = 1; // error: only a function can be weak
void j(global __attribute__((opencl_local)) int *p); // error: more than one address space
enum all { LEAST = -1, MOST = ULONG_MAX };
constant enum all any = LEAST; // error: no integer type holds
enum over { LAST = LONG_MAX, BEYOND }; // error: 'BEYOND' is too large
typedef enum early early;
enum __attribute__((packed)) early { EARLY }; // error: before its first use
typedef struct { char c; int i; } loose __attribute__((packed)); // warning: does nothing
// ----
#pragma pack(3) // error: takes 1, 2, 4, 8 or 16
// ----
#pragma pack(push, 1); // error: does not take ';'
// ----
#pragma pack(pop, nowhere) // error: was not pushed
// ----
#pragma pack // error: needs '('
// ----
#define SAME(x) x
SAME(
#pragma pack(1) // error: among a macro's arguments
)
// ----
#pragma options align=mac68k // error: takes packed
// ----
#pragma weak f = g // error: is not supported
// ----
_Pragma("redefine_extname f g") // error: is not supported
// ----
#pragma clang attribute push(__attribute__((noinline)), apply_to = function)
#pragma clang attribute pop
#pragma clang attribute push(__attribute__((overloadable)), apply_to = function) // error: 'overloadable'
// ----
#pragma STDC FENV_ROUND FE_TONEAREST
#pragma STDC FENV_ROUND FE_UPWARD // error: only for rounding to nearest
// ----
#pragma clang fp eval_method(double) // error: is not supported
// ----
#pragma pop_macro("X") // warning: was not pushed
#pragma GCC warning "think " "again" // warning: think again
#pragma GCC error "stop here" // error: stop here
// ----
#define EARLIER banned
#pragma GCC poison banned
constant int EARLIER = 1;
constant int copy = banned; // error: 'banned' is poisoned
// ----
// options: -cl-finite-math-only
#if !__FINITE_MATH_ONLY__ || __has_attribute(cleanup) || defined __clang__ || defined __GNUC__
#error wrong
#endif
#pragma GCC diagnostic ignored "-Wall"
#pragma clang loop unroll(enable)
_Pragma("")
