#include "runtime/property_list.h"

bool read_property_list(const cl_properties *given, struct property *known, size_t known_count,
                        cl_int code, struct property_list *copy) {
    *copy = (struct property_list){.length = given != NULL};
    unsigned seen = 0;
    for (size_t at = 0; given && given[at]; at += 2) {
        size_t row = 0;
        while (row < known_count && known[row].name != given[at])
            row++;
        unsigned long long name = given[at];
        if (!REQUIRE(row < known_count, code, "properties has the unknown name 0x%llX", name) ||
            !REQUIRE(!(seen >> row & 1), code, "properties has the name 0x%llX twice", name))
            return false;
        seen |= 1U << row;
        copy->words[at] = name;
        copy->words[at + 1] = known[row].value = given[at + 1];
        copy->length += 2;
    }
    return true;
}
