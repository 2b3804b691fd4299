/* Every width that tuning may pick gives right results, whatever the launch's range. */
#include "tests/tuning/trial.h"

/* Tails, odd local sizes, offsets, and rows too short for a chunk. */
static const struct range ranges[] = {
    {{4096, 1}, {64, 1}, {0}},    {{1000, 1}, {8, 1}, {3}},  {{1056, 1}, {32, 1}, {0}},
    {{1001, 1}, {7, 1}, {100}},   {{1031, 1}, {0}, {5}},     {{700, 1}, {70, 1}, {1}},
    {{1250, 1}, {250, 1}, {0}},   {{96, 40}, {16, 8}, {0}},  {{80, 33}, {5, 11}, {7, 9}},
    {{15, 130}, {3, 13}, {1, 2}}, {{67, 61}, {0}, {11, 13}}, {{72, 24}, {24, 8}, {0, 5}},
};

int main(void) {
    struct jit_options options = {target_find(ISA_AUTO), TIER_TCC, .validates = true};
    for (enum style style = PLAIN; style < STYLE_COUNT; style++) {
        uint64_t widths_run = 0;
        for (size_t i = 0; i < 2 * COUNT_OF(ranges); i++) {
            struct trial trial = begin_trial(&options, style, ranges[i / 2]);
            unsigned first = running(&trial)->geometry.lanes,
                     last = tune(&trial, i % 2 ? 64 : 1, 1);
            printf("style %d, range %zu: from %u lanes to %u\n", style, i / 2, first, last);
            CHECK(i % 2 ? last >= first : last == 1);
            widths_run |= trial.widths_run;
            end_trial(&trial);
        }
        uint64_t usual = 1 << 0 | 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8;
        CHECK_EQUAL(widths_run & usual, usual);
    }
    return 0;
}
