#include "model/agenda.h"

static bool is_before(struct appointment a, struct appointment b) {
    return a.due != b.due ? a.due < b.due : a.number < b.number;
}

void agenda_add(struct agenda *agenda, picoseconds due, size_t number) {
    struct appointment added = {due, number}, *entries = agenda->entries;
    size_t place = agenda->count++;
    for (; place > 0 && is_before(added, entries[(place - 1) / 2]); place = (place - 1) / 2)
        entries[place] = entries[(place - 1) / 2];
    entries[place] = added;
}

bool agenda_take(struct agenda *agenda, picoseconds now, size_t *number) {
    struct appointment *entries = agenda->entries;
    if (agenda->count == 0 || entries[0].due > now)
        return false;
    *number = entries[0].number;
    struct appointment moved = entries[--agenda->count];
    size_t place = 0;
    for (size_t child = 1; child < agenda->count; place = child, child = 2 * child + 1) {
        child += child + 1 < agenda->count && is_before(entries[child + 1], entries[child]);
        if (!is_before(entries[child], moved))
            break;
        entries[place] = entries[child];
    }
    entries[place] = moved;
    return true;
}
