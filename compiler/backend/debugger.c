/* GDB's JIT interface, which LLDB reads too. It fixes both structures and both names. The debugger
 * stops in the function, and reads what changed from the descriptor. */
#include "compiler/backend/debugger.h"

#include "common/fork.h"
#include "compiler/ir/source_view.h"

#include <stdlib.h>
#include <string.h>

enum action { NO_ACTION, ADDED, REMOVED };

struct debugged_object {
    struct debugged_object *next, *previous;
    const char *file;
    uint64_t size;
};

struct descriptor {
    uint32_t version, action;
    struct debugged_object *changed, *first;
};

/* They are exported, or a debugger would not find them in a stripped library. */
#pragma GCC visibility push(default)
struct descriptor descriptor __asm__("__jit_debug_descriptor") = {.version = 1};
void notify_debugger(void) __asm__("__jit_debug_register_code");
#pragma GCC visibility pop

static struct lock lock;
GUARD_AGAINST_FORK(lock, RANK_LEAF, NULL)

__attribute__((noinline)) void notify_debugger(void) {
    __asm__ volatile("" ::: "memory");
}

static void announce(enum action action, struct debugged_object *object) {
    descriptor.action = action;
    descriptor.changed = object;
    notify_debugger();
    descriptor.action = NO_ACTION;
    descriptor.changed = NULL;
}

static int digit_value(char digit) {
    static const char digits[] = "0123456789abcdef";
    const char *place = digit ? strchr(digits, digit) : NULL;
    return place ? (int)(place - digits) : -1;
}

/* Debug information refers to its strings by their offsets, so one may be cut short in place. */
static void restore_names(char *file, size_t size) {
    static const char prefix[] = SHOWN_NAME_PREFIX;
    const char *end = file + size;
    for (char *name = file; (name = memmem(name, (size_t)(end - name), prefix, strlen(prefix)));) {
        const char *code = name + strlen(prefix);
        for (; end - code >= 2 && digit_value(code[0]) >= 0 && digit_value(code[1]) >= 0; code += 2)
            *name++ = (char)(digit_value(code[0]) * 16 + digit_value(code[1]));
        *name++ = '\0';
    }
}

struct debugged_object *debugger_add(struct bytes object) {
    struct debugged_object *added = malloc(sizeof *added + object.size);
    if (!added)
        return NULL;
    char *copy = memcpy(added + 1, object.data, object.size);
    restore_names(copy, object.size);
    lock_acquire(&lock);
    *added = (struct debugged_object){descriptor.first, NULL, copy, object.size};
    if (added->next)
        added->next->previous = added;
    descriptor.first = added;
    announce(ADDED, added);
    lock_release(&lock);
    return added;
}

void debugger_remove(struct debugged_object *object) {
    if (!object)
        return;
    lock_acquire(&lock);
    *(object->previous ? &object->previous->next : &descriptor.first) = object->next;
    if (object->next)
        object->next->previous = object->previous;
    announce(REMOVED, object);
    lock_release(&lock);
    free(object);
}
