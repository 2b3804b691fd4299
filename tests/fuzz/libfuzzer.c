/* Runs the target that --target=NAME chooses under libFuzzer, with our mutations beside its own. */
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const char *data, size_t size);
size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const char *first, size_t first_size, const char *second,
                                 size_t second_size, char *result, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(char *data, size_t size, size_t capacity);

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    static const char option[] = "--target=";
    const char *name = "";
    for (int i = 1; i < *count; i++)
        if (strncmp((*arguments)[i], option, sizeof option - 1) == 0)
            name = (*arguments)[i] + sizeof option - 1;
    target = find_target(name);
    return 0;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    run_target(target, data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity, unsigned seed) {
    if (seed % 4 == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    struct mutation mutation = {data, size, capacity, data, size, seed};
    mutate(&mutation);
    return mutation.size;
}

size_t LLVMFuzzerCustomCrossOver(const char *first, size_t first_size, const char *second,
                                 size_t second_size, char *result, size_t capacity, unsigned seed) {
    size_t size = smaller_of(first_size, capacity);
    struct mutation mutation = {
        memcpy(result, first, size), size, capacity, second, second_size, seed};
    mutate(&mutation);
    return mutation.size;
}
