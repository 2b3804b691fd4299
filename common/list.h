/* Circular, doubly linked lists whose links live inside the items, so that nothing is allocated.
 * A list is a link that belongs to no item. */
#ifndef MANYCL_COMMON_LIST_H
#define MANYCL_COMMON_LIST_H

#include "common/basics.h"

struct link {
    struct link *previous, *next;
};

/* The struct of type `type` whose field `member` is at `pointer`. */
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define EMPTY_LIST(list)                                                                           \
    { &(list), &(list) }

static inline void list_clear(struct link *list) {
    list->previous = list->next = list;
}

static inline bool list_is_empty(const struct link *list) {
    return list->next == list;
}

/* Puts `item` before `position`, which is at the end if `position` is the list itself. */
static inline void list_insert(struct link *position, struct link *item) {
    *item = (struct link){position->previous, position};
    position->previous->next = item;
    position->previous = item;
}

/* Leaves `item` linked to itself, so removing it again does nothing. */
static inline void list_remove(struct link *item) {
    item->previous->next = item->next;
    item->next->previous = item->previous;
    list_clear(item);
}

/* Removes and returns the first item, or NULL. */
static inline struct link *list_pop(struct link *list) {
    struct link *first = list->next;
    if (first == list)
        return NULL;
    list->next = first->next;
    list->next->previous = list;
    list_clear(first);
    return first;
}

#endif
