/* What tuning settles on, and what it tells the next run of the program. */
#include "tests/tuning/trial.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

static const struct range range = {{MOST_ITEMS, 1}, {64, 1}, {0}};
static char folder[] = "cache-XXXXXX";
static struct jit_options first_tier, both_tiers;

static void for_each_entry(void (*visit)(int entries, const char *name)) {
    DIR *entries = opendir(folder);
    CHECK(entries != NULL);
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (entry->d_name[0] != '.')
            visit(dirfd(entries), entry->d_name);
    closedir(entries);
}

static void remove_entry(int entries, const char *name) {
    CHECK(unlinkat(entries, name, 0) == 0);
}

/* The width becomes 16, which only the checksum can tell from the truth. */
static void damage_entry(int entries, const char *name) {
    int file = openat(entries, name, O_WRONLY);
    off_t from_end = sizeof(struct experience) - offsetof(struct experience, width);
    CHECK(lseek(file, -from_end, SEEK_END) > 0 && write(file, "\20", 1) == 1 && close(file) == 0);
}

static void test_climbing(unsigned best) {
    struct trial trial = begin_trial(&first_tier, PLAIN, range);
    CHECK_EQUAL(tune(&trial, best, 1), best);
    end_trial(&trial);

    trial = begin_trial(&first_tier, PLAIN, range);
    CHECK_EQUAL(running(&trial)->geometry.lanes, best);
    CHECK_EQUAL(tune(&trial, 16, 1), best);
    CHECK_EQUAL(trial.plan.variant->first_tier_count, 1);
    end_trial(&trial);

    for_each_entry(damage_entry);
    trial = begin_trial(&first_tier, PLAIN, range);
    CHECK_EQUAL(tune(&trial, 8, 1), 8);
    end_trial(&trial);
    for_each_entry(remove_entry);
}

static void test_absurd(struct experience experience) {
    struct trial trial = begin_trial(&first_tier, PLAIN, range);
    trial.plan.variant->experience = experience;
    save_experience(trial.plan.variant);
    end_trial(&trial);
    trial = begin_trial(&first_tier, PLAIN, range);
    CHECK_EQUAL(trial.plan.variant->experience.spent, experience.spent);
    CHECK_EQUAL(tune(&trial, 8, 1), 8);
    end_trial(&trial);
    for_each_entry(remove_entry);
}

static void test_optimiser(double pace, enum dialect winner) {
    for (unsigned run = 0; run < 2; run++) {
        struct trial trial = begin_trial(&both_tiers, PLAIN, range);
        CHECK_EQUAL(trial.plan.variant->stage == SETTLED, run == 1);
        CHECK_EQUAL(tune(&trial, 16, pace), 16);
        CHECK_EQUAL(trial.plan.variant->optimising, run == 0 ? COMPILED : NOT_ASKED);
        CHECK_EQUAL(running(&trial)->dialect, winner);
        end_trial(&trial);
    }
    for_each_entry(remove_entry);
}

/* Runs that are each too short to repay a trial add up. */
static void test_short_runs(void) {
    for (uint64_t run = 0; run < 2; run++) {
        struct trial trial = begin_trial(&first_tier, PLAIN, range);
        struct kernel_variant *variant = trial.plan.variant;
        CHECK_EQUAL(variant->experience.spent, run * 10 * MILLISECOND);
        variant_account(variant, variant_code(variant), 1000, 10 * MILLISECOND);
        end_trial(&trial);
    }
    for_each_entry(remove_entry);
}

static void remove_folder(void) {
    rmdir(folder);
}

int main(void) {
    CHECK(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
    first_tier = (struct jit_options){target_find(ISA_AUTO), TIER_TCC, .cache_folder = folder};
    both_tiers =
        (struct jit_options){first_tier.target, TIER_AUTO, .cache_folder = folder, getenv("PATH")};
    static const unsigned widths[] = {1, 8, 32, 64}, absurd[] = {3, 24, 56, 128, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        test_climbing(widths[i]);
    for (size_t i = 0; i < COUNT_OF(absurd); i++)
        test_absurd((struct experience){UINT64_MAX >> i, absurd[i], absurd[i]});
    test_short_runs();
    test_optimiser(0.5, DIALECT_CC);
    test_optimiser(2, DIALECT_TCC);
    return 0;
}
