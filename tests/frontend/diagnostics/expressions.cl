struct s { const int fixed; };
struct unknown;
int takes_one(int);

void f(int n, float x, struct s s, struct unknown *u, const int *p)
{
    missing + 1;          // error: 'missing' is not declared
    missing + 2;
    unheard_of(1);        // error: the function 'unheard_of' is not declared
    takes_one(1, 2);      // error: takes 1 argument, not 2
    takes_one(s);         // error: cannot convert 'struct s' to 'int'
    n(1);                 // error: not a function
    sin(s);               // error: sin
    x % 2;                // error: '%' does not apply to 'float' and 'int'
    *n;                   // error: not a pointer
    p[x];                 // error: must be an integer
    s.other;              // error: no member 'other'
    s = s;                // error: a const object
    *p = 1;               // error: a const object
    n + 1 = 2;            // error: not an object
    &takes_one(1);        // error: only an object has an address
    u + 1;                // error: incomplete type
    sizeof *u;            // error: does not apply
    printf(p);            // error: must be a string literal
    n = 09;               // error: not a valid number
    n = 99999999999999999999; // error: does not fit
}
