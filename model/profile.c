/* Finding profiles, in files or among those shipped, and changing their size. */
#include "model/profile.h"

#include "common/quantity.h"
#include "common/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 20 };

/* The files of profiles/, built in so that their names work wherever ManyCL is. */
extern const char uniform_profile_text[], mixed_profile_text[], accelerator_profile_text[],
    epiphany3_profile_text[], riscv32_profile_text[];

static const struct {
    const char *name, *text;
} shipped[] = {
    {"uniform", uniform_profile_text},         {"mixed", mixed_profile_text},
    {"accelerator", accelerator_profile_text}, {"epiphany3", epiphany3_profile_text},
    {"riscv32", riscv32_profile_text},
};

static bool cannot_read(const char *path, int cause, struct profile_error *error) {
    char *message = error->message;
    size_t size = sizeof error->message;
    int length =
        snprintf(message, size, "cannot read the profile '%.300s': %s", path, strerror(cause));
    for (size_t i = 0; cause == ENOENT && i < COUNT_OF(shipped); i++)
        length += snprintf(message + length, size - (size_t)length, "%s%s",
                           i ? ", " : "; the shipped ones are ", shipped[i].name);
    return false;
}

static bool load_file(const char *path, struct profile *profile, struct profile_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cannot_read(path, errno, error);
    char *text = malloc(LARGEST_FILE);
    size_t length = text ? fread(text, 1, LARGEST_FILE, file) : 0;
    int cause = !text ? ENOMEM : ferror(file) ? errno : length == LARGEST_FILE ? EFBIG : 0;
    fclose(file);
    bool is_loaded = cause || !text ? cannot_read(path, cause, error)
                                    : profile_parse(text, length, path, profile, error);
    free(text);
    return is_loaded;
}

bool profile_load(const char *name, struct profile *profile, struct profile_error *error) {
    for (size_t i = 0; i < COUNT_OF(shipped); i++)
        if (is_same_word(name, shipped[i].name))
            return profile_parse(shipped[i].text, strlen(shipped[i].text), name, profile, error);
    return load_file(name, profile, error);
}

static bool load_item(const char *item, size_t length, struct profile *profile,
                      struct profile_error *error) {
    while (length > 0 && strchr(" \t\r\n", item[length - 1]))
        length--;
    char *name = strndup(item, length);
    bool is_loaded = name ? profile_load(name, profile, error) : cannot_read(item, ENOMEM, error);
    free(name);
    return is_loaded;
}

unsigned profile_load_list(const char *list, struct profile *profiles,
                           struct profile_error *error) {
    if (access(list, F_OK) == 0) /* a path may hold commas and spaces */
        return profile_load(list, profiles, error);
    for (unsigned count = 1; count <= MAX_DEVICES; count++, list++) {
        list += strspn(list, " \t");
        size_t length = strcspn(list, ",");
        if (!load_item(list, length, &profiles[count - 1], error))
            return 0;
        list += length;
        if (!*list)
            return count;
    }
    snprintf(error->message, sizeof error->message, "a list may have %d profiles", MAX_DEVICES);
    return 0;
}

void profile_default(struct profile *profile, unsigned pe_count) {
    struct profile_error unused;
    profile_load(shipped[0].name, profile, &unused);
    profile_resize(profile, pe_count);
}

unsigned profile_pe_count(const struct profile *profile) {
    uint64_t count = 0;
    for (unsigned i = 0; i < profile->class_count; i++)
        count += profile->classes[i].count;
    return (unsigned)count;
}

/* Each class's last PE is scaled and rounded up, so the first class is the last to vanish. */
void profile_resize(struct profile *profile, unsigned pe_count) {
    uint64_t old_count = profile_pe_count(profile), old_end = 0, new_start = 0;
    for (unsigned i = 0; old_count > 0 && i < profile->class_count; i++) {
        old_end += profile->classes[i].count;
        uint64_t new_end = divide_rounding_up(old_end * pe_count, old_count);
        profile->classes[i].count = new_end - new_start;
        new_start = new_end;
    }
}

unsigned profile_class_of(const struct profile *profile, unsigned pe) {
    unsigned index = 0;
    for (uint64_t end = profile->classes[0].count; pe >= end && index + 1 < profile->class_count;)
        end += profile->classes[++index].count;
    return index;
}
