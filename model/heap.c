#include "model/heap.h"

static bool is_before(struct heap_entry a, struct heap_entry b) {
    return a.due != b.due ? a.due < b.due : a.number < b.number;
}

void heap_add(struct heap *heap, picoseconds due, size_t number) {
    struct heap_entry added = {due, number}, *entries = heap->entries;
    size_t place = heap->count++;
    for (; place > 0 && is_before(added, entries[(place - 1) / 2]); place = (place - 1) / 2)
        entries[place] = entries[(place - 1) / 2];
    entries[place] = added;
}

bool heap_take(struct heap *heap, picoseconds now, size_t *number) {
    struct heap_entry *entries = heap->entries;
    if (heap->count == 0 || entries[0].due > now)
        return false;
    *number = entries[0].number;
    struct heap_entry moved = entries[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && is_before(entries[child + 1], entries[child]);
        if (!is_before(entries[child], moved))
            break;
        entries[place] = entries[child];
    }
    entries[place] = moved;
    return true;
}
