/* A short run of a target that needs no special build. The mutants of a seed depend only on that
 * seed, so every run tries the same inputs. */
#include "common/hash.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/target.h"

#include <limits.h>
#include <unistd.h>

static const char usage[] =
    "usage: seeded_fuzz TARGET COUNT    run each seed and COUNT mutants of it\n"
    "       seeded_fuzz TARGET --seeds  write the seeds to the current folder\n"
    "An input that fails is left in the file TARGET.failed.\n";

enum { MOST_CHANGES = 3 };

static const struct fuzz_target *target;
static unsigned long mutant_count, tried, accepted;
static FILE *latest;

static void try_input(const char *input, size_t size) {
    rewind(latest);
    CHECK(fwrite(input, 1, size, latest) == size && fflush(latest) == 0);
    CHECK_EQUAL(ftruncate(fileno(latest), (off_t)size), 0);
    tried++;
    accepted += run_target(target, input, size);
}

static void try_mutants(const char *seed, size_t size) {
    try_input(seed, size);
    struct mutation mutation = {.data = malloc(size + LONGEST_INPUT),
                                .capacity = size + LONGEST_INPUT,
                                .donor = seed,
                                .donor_size = size,
                                .random = hash_bytes(0, seed, size)};
    CHECK(mutation.data != NULL);
    for (unsigned long i = 0; i < mutant_count; i++) {
        memcpy(mutation.data, seed, size);
        mutation.size = size;
        for (unsigned long change = 0; change <= i % MOST_CHANGES; change++)
            mutate(&mutation);
        try_input(mutation.data, mutation.size);
    }
    free(mutation.data);
}

static void write_seed(const char *seed, size_t size) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, "seed-%lu", ++tried);
    FILE *file = fopen(name, "wb");
    CHECK(file != NULL && fwrite(seed, 1, size, file) == size && fclose(file) == 0);
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs(usage, stderr);
        return 2;
    }
    target = find_target(arguments[1]);
    if (strcmp(arguments[2], "--seeds") == 0) {
        target->list_seeds(write_seed);
        return 0;
    }
    mutant_count = strtoul(arguments[2], NULL, 10);
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%s.failed", target->name);
    CHECK((latest = fopen(name, "wb")) != NULL);
    target->list_seeds(try_mutants);
    CHECK(fclose(latest) == 0 && remove(name) == 0);
    printf("%lu inputs, of which %lu were accepted\n", tried, accepted);
    /* Otherwise the run would say little about one side of the parser. */
    CHECK(accepted > tried / 50 && accepted < tried);
    return 0;
}
