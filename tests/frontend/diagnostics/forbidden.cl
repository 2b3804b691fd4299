void (*callback)(void);       // error: function pointers
void variadic(int, ...);      // error: variadic
struct bits { int b : 3; };   // error: bit-fields
struct tail { int a[], n; };  // error: must be the last
struct held { image2d_t i; }; // error: cannot have the type
void both(read_write image2d_t image); // error: needs -cl-std=CL2.0

void f(int n, global half *h, image2d_t image)
{
    register int r;           // error: does not have 'register'
    int varying[n];           // error: integer constant
    half value;               // error: cannot be a half
    float read = *h;          // error: vload_half
    h[1] = 1.0f;              // error: vstore_half
    void *address = f;        // error: function pointers
    image2d_t copy;           // error: only be a parameter
    image = image;            // error: an image variable
}
// ----
kernel int returns(void);                   // error: must return void
kernel void to_private(int *p);             // error: point to private memory
kernel void to_pointer(global int *global *p); // error: point to a pointer
kernel void sized(size_t n);                // error: size_t
struct flagged { bool flags[2]; };
kernel void holding(struct flagged s);      // error: hold a bool
static kernel void hidden(void);            // error: cannot be static
// ----
int factorial(int n)
{
    return n ? n * factorial(n - 1) : 1;    // error: recursive
}
// ----
void absent(void);
kernel void k(void) { absent(); }           // error: called but never defined
// ----
extern constant int absent;                 // error: used but never defined
kernel void k(global int *p) { *p = absent; }
// ----
// options: -cl-std=CL1.1
kernel void k(image1d_t line);              // error: 'image1d_t' is not a type
kernel void p(void) { printf("x"); }        // error: 'printf' is not declared
