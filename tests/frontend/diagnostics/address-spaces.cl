int unplaced = 1;      // error: must be in the constant address space
global int shared;     // error: must be in the constant address space
constant int unset;    // error: needs an initialiser
constant int table[2] = {1, 2};
constant int copied = table[0] + get_global_id(0); // error: needs a constant initialiser

void helper(void)
{
    local int tile[4]; // error: only in a kernel
}

kernel void k(global int *g, local int *l, constant int *c)
{
    g = l;                // error: address spaces differ
    g = (global int *)c;  // error: address spaces differ
    int *p = g;           // error: address spaces differ
    p = *g ? g : l;       // error: address spaces differ
    *g = g == l;          // error: does not apply
    *c = 1;               // error: constant memory
    table[1]++;           // error: constant memory
    global int x;         // error: cannot be in the global address space
    local int y = 0;      // error: cannot have an initialiser
    static int z;         // error: must be in the constant address space
    global local int *w;  // error: more than one address space
    g = NULL;
    l = 0;
}
