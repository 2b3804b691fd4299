void f(int);
void f(float);                    // error: declared with another type
void g(void) {}
void g(void) {}                   // error: already defined
struct twice { int a; float a; }; // error: two members are named 'a'
union twice *other;               // error: another kind of type
typedef short long odd;           // error: do not make a type
constant int few[2] = {1, 2, 3};  // warning: too many values
constant int far[2] = {[2] = 1};  // error: no such element
constant int back[-1] = {0};      // error: negative
typedef int __attribute__((aligned(3))) skewed; // error: power of two
_Static_assert(sizeof(int) == 2, "narrow"); // error: static assertion failed: narrow

void h(int n)
{
    int n;                        // error: already declared
    flaot x = 1;                  // error: 'flaot' is not a type
    void nothing;                 // error: incomplete type
    int list[2] = 1;              // error: expected '{'
}
// ----
__attribute__((overloadable)) void f(long x);
__attribute__((overloadable)) void f(char x);
void g(void)
{
    f(1);                         // error: more than one overload
    f((int2)1);                   // error: no overload
}
