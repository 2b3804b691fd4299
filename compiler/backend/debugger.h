/* Tells a debugger of code that the dynamic loader does not know. Any thread may call these. */
#ifndef MANYCL_COMPILER_BACKEND_DEBUGGER_H
#define MANYCL_COMPILER_BACKEND_DEBUGGER_H

#include "common/files.h"

/* Copies an object file whose sections have their addresses, and gives the source's variables their
 * names there. NULL if memory runs out. */
struct debugged_object *debugger_add(struct bytes object);

/* Does nothing with NULL. */
void debugger_remove(struct debugged_object *object);

#endif
