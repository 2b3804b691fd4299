/* Reading profiles as people write and save them, and what each kind of mistake is told. */
#include "tests/model/sketch.h"

#define SMALLEST "version = 1\n[pe]\ncount = 2\nclock = 1 GHz\n"

static struct profile loaded(const char *name) {
    struct profile profile;
    struct profile_error error = {""};
    check_true(profile_load(name, &profile, &error), error.message, __FILE__, __LINE__);
    return profile;
}

static void check_reads_as(const char *text, size_t length, const struct profile *expected) {
    struct profile profile;
    struct profile_error error = {""};
    check_true(profile_parse(text, length, "text", &profile, &error), error.message, __FILE__,
               __LINE__);
    char found_text[PROFILE_TEXT_SIZE], expected_text[PROFILE_TEXT_SIZE];
    profile_format(&profile, found_text);
    profile_format(expected, expected_text);
    CHECK_CONTAINS(found_text, expected_text);
    CHECK(memcmp(profile.classes, expected->classes, sizeof profile.classes) == 0);
}

static void version_1_stays_readable(void) {
    struct profile profile = loaded("version-1.profile");
    CHECK_CONTAINS(profile.name, "Sample One");
    CHECK(profile.local_memory_size == 49152 && profile.largest_group == 128);
    CHECK(profile.launch_time == 2500000 && profile_pe_count(&profile) == 12);
    const struct pe_class *fast = &profile.classes[0], *slow = &profile.classes[1];
    CHECK(fast->clock == 1200000000 && fast->millicycles[OPERATION_INTEGER] == 500);
    CHECK(slow->millicycles[OPERATION_FLOAT] == 40000 &&
          slow->millicycles[OPERATION_CALL] == 15000);
    CHECK(profile.shared_memory.latency == 120000 && profile.shared_memory.burst == 32);
    CHECK(profile.shared_memory.bandwidth == 1600000000 && profile.array_memory.size == 2097152);
    CHECK(profile.dma.setup == 1000000 && profile.dma.bandwidth == 800000000);
    CHECK_EQUAL(profile.dma.channels, 2);
    CHECK(!profile.pe_cache.size && !profile.shared_cache.size && !profile.queueing &&
          !profile.atomics.turn);
    CHECK_EQUAL(parsed_profile("[pe cache]\ncount = 3\nclock = 1 GHz").classes[0].count, 3);
    const struct target_limits unlimited = {64, true, true, true, 0, 0, 0, 0, 0};
    CHECK(memcmp(&profile.limits, &unlimited, sizeof unlimited) == 0);
}

static void what_is_written_reads_back(void) {
    struct profile profiles[MAX_DEVICES];
    CHECK_EQUAL(profile_load_list("uniform, Mixed ,../../profiles/accelerator.profile,"
                                  "version-1.profile",
                                  profiles, &(struct profile_error){""}),
                4);
    CHECK(profiles[1].class_count == 2 && profile_has_array_memory(&profiles[2]));
    profiles[4] = parsed_profile("launch = 1234567 ps\n[pe]\ncount = 1\nclock = 333333333 Hz\n");
    profiles[5] = profiles[1];
    profile_resize(&profiles[5], 1);
    profiles[6] = loaded("epiphany3");
    CHECK(profiles[6].limits.address_bits == 32 && !profiles[6].limits.has_doubles);
    CHECK(profiles[6].limits.has_longs && profiles[6].limits.pe_memory_size == 32768);
    profiles[7] = loaded("../../bench/silicon/h100.profile");
    CHECK(profiles[7].queueing == 250 && profiles[7].shared_cache.size == 50 << 20);
    for (unsigned i = 0; i < 8; i++) {
        char text[PROFILE_TEXT_SIZE];
        profile_format(&profiles[i], text);
        check_reads_as(text, strlen(text), &profiles[i]);
    }
}

static void the_form_of_the_text_does_not_matter(void) {
    static const char *const texts[] = {
        "version = 1\r\nlocal_memory = 8 KB\r\n[pe a]\r\ncount = 2\r\nclock = 1 GHz\r\n",
        "version = 1\rlocal_memory = 8192\r[pe a]\rcount = 2\rclock = 1000 MHz",
        "\xEF\xBB\xBFVERSION=1\nLocal Memory=8kib\n[PE a]\nCOUNT=2\nClock=1ghz\n",
        "\n # caf\xC3\xA9\n\tversion\t=  1 \nlocal-memory = 8\xC2\xA0KB\n [ pe  a ] # x = [\n"
        "count = 2#two\nclock = 1.000 GHz\n\n",
    };
    struct profile expected = parsed_profile("local_memory = 8 KB\n[pe a]\ncount=2\nclock=1 GHz");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check_reads_as(texts[i], strlen(texts[i]), &expected);
    for (size_t high = 0; high < 2; high++) {
        char utf16[256] = {0};
        utf16[high] = '\xFE';
        utf16[1 - high] = '\xFF';
        for (size_t i = 0; texts[0][i]; i++)
            utf16[2 * i + 3 - high] = texts[0][i];
        check_reads_as(utf16, 2 * strlen(texts[0]) + 2, &expected);
        check_reads_as(utf16, 2 * strlen(texts[0]) + 3, &expected);
        utf16[3 - high] = utf16[2 + high] = '\xDC'; /* half of a surrogate pair */
        struct profile_error error = {""};
        CHECK(!profile_parse(utf16, sizeof utf16, "text", &(struct profile){0}, &error));
        CHECK_CONTAINS(error.message, "save it as UTF-8");
    }
}

static void mistakes_name_the_line_and_what_is_allowed(void) {
    static const char *const cases[][2] = {
        {"", "line 1: a profile begins with 'version = 1'"},
        {"# one\r\n{\"pes\": 4}", "line 2: a profile begins with 'version = 1'"},
        {"version = 2\nnovelty = 1", "line 1: version is '2', but this ManyCL reads only 1"},
        {"version = 1\n\n", "line 2: a profile needs a section [pe NAME]"},
        {"version = 1\ncount = 4", "line 2: unknown setting 'count'; before the first section come "
                                   "name, address_bits, doubles, longs, images, global_memory"},
        {"version = 1\naddress_bits = 48", "line 2: address_bits is '48', but accepts 32 or 64"},
        {"version = 1\ndoubles = maybe", "line 2: doubles is 'maybe', but accepts yes or no"},
        {"version = 1\nlongs = No\n[pe]\ncount = 1\nclock = 1 GHz", "needs 'doubles = no' and"},
        {"version = 1\nname =", "line 2: a name has from 1 to 47"},
        {"version = 1\nwork_group_size = 2048", "a whole number, from 1 to 1024"},
        {"version = 1\nlaunch = 5", "line 2: launch is '5', but accepts a time in ps, ns, us"},
        {"version = 1\n[pe]\ncount = 2.5", "line 3: count is '2.5', but accepts a whole number"},
        {"version = 1\n[pe]\ncount = 18446744073709551617", "line 3: count is"},
        {"version = 1\n[pe]\ncount = 2\n[dma]", "line 2: [pe] needs 'clock = ', a frequency"},
        {"version = 1\n[pe]\nclock = 0", "from 1 kHz to 100 GHz"},
        {SMALLEST "flaot = 1", "line 5: unknown setting 'flaot'; [pe] accepts count, clock, integ"},
        {SMALLEST "float = -1", "line 5: float is '-1', but accepts a number of cycles, from 0 to"},
        {SMALLEST "float = 1,5", "line 5: float is '1,5'"},
        {SMALLEST "float 1", "line 5: found 'float 1', but a line is 'setting = value'"},
        {SMALLEST "count = 3", "line 5: count may be set once, and was on line 3"},
        {SMALLEST "[pe]\ncount = 4095", "line 6: this makes 4097 PEs, but an array has from 1 to"},
        {SMALLEST "[cache]", "line 5: unknown section [cache]; there are [pe NAME], [pe_port]"},
        {SMALLEST "[pe_cache]\nline = 64", "line 5: [pe_cache] needs 'size = '"},
        {SMALLEST "[shared_cache]\nline = 48", "line 6: line is '48', but must be a power of two"},
        {SMALLEST "[shared_memory]\nwrite_cost = 2", "accepts a percentage, from 0 % to 10000 %"},
        {SMALLEST "[dma]\n[dma]", "line 6: [dma] may come once, and did on line 5"},
        {SMALLEST "[dma]", "line 5: a profile has both [array_memory] and [dma], or neither"},
        {SMALLEST "[shared_memory]\nbandwidth = 4 GB", "line 6: bandwidth is '4 GB', but accepts"},
        {SMALLEST "[shared_memory]\nsize = 4 GB", "[shared_memory] accepts latency, burst, band"},
    };
    struct profile profile;
    struct profile_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK(!profile_parse(cases[i][0], strlen(cases[i][0]), "my.profile", &profile, &error));
        CHECK_CONTAINS(error.message, "my.profile: line ");
        CHECK_CONTAINS(error.message, cases[i][1]);
    }
    CHECK(!profile_load("absent", &profile, &error));
    CHECK_CONTAINS(error.message, "the shipped ones are uniform, mixed, accelerator");
    CHECK(!profile_load(".", &profile, &error));
    CHECK_CONTAINS(error.message, "cannot read the profile '.'");
}

static void classes_keep_their_proportions(void) {
    static const unsigned cases[][2] = {{1, 1}, {4, 1}, {5, 2}, {64, 16}, {4096, 1024}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct profile profile = loaded("mixed");
        profile_resize(&profile, cases[i][0]);
        CHECK_EQUAL(profile_pe_count(&profile), cases[i][0]);
        CHECK_EQUAL(profile.classes[0].count, cases[i][1]);
        CHECK_EQUAL(profile_class_of(&profile, cases[i][1] - 1), 0);
        CHECK_EQUAL(profile_class_of(&profile, cases[i][0] - 1), cases[i][0] > 1);
    }
}

int main(void) {
    version_1_stays_readable();
    what_is_written_reads_back();
    the_form_of_the_text_does_not_matter();
    mistakes_name_the_line_and_what_is_allowed();
    classes_keep_their_proportions();
    return 0;
}
