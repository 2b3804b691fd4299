/* The input is a value, and is offered to every setting that docs/settings.md names. */
#include "common/settings.h"
#include "tests/fuzz/target.h"

enum { MOST_SETTINGS = 64, LONGEST_NAME = 64 };

static char names[MOST_SETTINGS][LONGEST_NAME];
static size_t name_count;

static void take_names(const char *page, size_t size) {
    (void)size;
    for (const char *row = strstr(page, "\n| `"); row; row = strstr(row + 1, "\n| `")) {
        CHECK(name_count < MOST_SETTINGS);
        name_count += sscanf(row, " | `%63[A-Z_]", names[name_count]) == 1;
    }
    CHECK(name_count > 0);
}

static bool run_settings(const char *input, size_t size) {
    (void)size;
    if (!name_count)
        list_files("docs/settings.md", take_names);
    bool is_accepted = false;
    for (size_t i = 0; i < name_count; i++) {
        const char *accepts = settings_read(&(struct settings){0}, names[i], input);
        CHECK(!accepts || *accepts);
        /* The name of a file may be any text, which tells nothing about the input. */
        is_accepted |= !accepts && settings_read(&(struct settings){0}, names[i], "?") != NULL;
    }
    return is_accepted;
}

static void list_values(seed_taker *take) {
    static const char *const seeds[] = {"1",    "16, 48,4096", "multiply=48,add = 16",
                                        "ir,c", " auto\r\n",   "1.1",
                                        "0.25", "exclusive"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        take(seeds[i], strlen(seeds[i]));
}

const struct fuzz_target settings_target = {"settings", run_settings, list_values};
