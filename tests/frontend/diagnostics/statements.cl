int f(int n, float x)
{
    break;                  // error: not in a loop or switch
    case 1:;                // error: not in a switch
    switch (x) {}           // error: needs an integer
    switch (n) {
    case 1:
    case 2 - 1:             // error: already has this case
    default:
        continue;           // error: not in a loop
    default:;               // error: already has a default
    case n:;                // error: integer constant
    }
here:
here:;                      // error: already defined
    for (int i = 0; i < ; i++) { n++; } // error: expected an expression before ';'
    if (n) n = 1 else n = 2;    // error: expected ';' before 'else'
    return;                 // error: must return a value
}

void g(void)
{
    goto nowhere;           // error: no label 'nowhere'
}

void h(void)
{
    for (;;) ({ break; });  // error: not in a loop
    ({ goto out; });        // error: cannot hold a goto
    return 1;               // error: cannot return a value
}
// ----
void f(void) { if (1) { /* the end of the input is on the next line */
/* */ // error: before the end of the input