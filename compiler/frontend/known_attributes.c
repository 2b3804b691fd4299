#include "compiler/frontend/known_attributes.h"

#include <string.h>

static const struct {
    const char *name;
    enum attribute_support support;
} attributes[] = {
#define ATTRIBUTE(name, function) {name, ATTRIBUTE_IMPLEMENTED},
#define HINT(name) {name, ATTRIBUTE_HINT},
#define REFUSED(name) {name, ATTRIBUTE_REFUSED},
#include "compiler/frontend/attributes.def"
};

bool spells_gnu_name(const struct name *word, const char *name) {
    size_t length = strlen(name);
    return !strcmp(word->text, name) ||
           (word->length == length + 4 && !strncmp(word->text, "__", 2) &&
            !strncmp(word->text + 2, name, length) && !strcmp(word->text + 2 + length, "__"));
}

struct known_attribute find_attribute(const struct name *word) {
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (spells_gnu_name(word, attributes[i].name))
            return (struct known_attribute){attributes[i].support, i};
    return (struct known_attribute){ATTRIBUTE_UNKNOWN, 0};
}
