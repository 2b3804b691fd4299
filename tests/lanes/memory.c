/* Loads and stores move the right elements, and touch nothing for lanes that are off: the memory
 * lies between two pages that fault, and lanes that would leave it are switched off. */
#include "tests/lanes/each_target.h"

#include <sys/mman.h>
#include <unistd.h>

enum { LANES = 2 * LANE_STEP, ROUNDS = 4000 };

typedef void linear_routine(void *values, char *address, int32_t stride, void *mask,
                            uint32_t lanes);
typedef void indexed_routine(void *values, char *base, uint32_t offset, int32_t stride,
                             void *indices, void *mask, uint32_t lanes);

struct access {
    unsigned size_index, size, lane_size;
    bool is_indexed, is_masked;
    int32_t offset, stride;
    int32_t indices[LANES];
    uint32_t mask[LANES];
};

static char *memory, *expected;
static int32_t memory_size;

static int32_t offset_of(const struct access *access, unsigned lane) {
    return access->offset + access->indices[lane] * access->stride;
}

static struct access random_access(void) {
    static const int32_t element_strides[] = {1, 1, 1, 2, 3, 4, 8, -1, 0, 5};
    struct access access = {.size_index = random_bits() % 4, .is_indexed = random_bits() % 2};
    access.size = 1U << access.size_index;
    access.lane_size = access.size == 8 ? 8 : 4;
    access.stride =
        (int32_t)access.size * element_strides[random_bits() % COUNT_OF(element_strides)];
    int32_t slack = (int32_t)(random_bits() % 12) - 4, last = memory_size - (int32_t)access.size;
    access.offset =
        random_bits() % 2 ? slack * access.stride : last - (LANES - 1 + slack) * access.stride;
    uint64_t pattern = access.is_indexed ? random_bits() % 3 : 0, density = random_bits() % 2;
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint64_t choices[] = {lane, lane / 8, random_bits() % LANES};
        access.indices[lane] = (int32_t)choices[pattern];
        int32_t offset = offset_of(&access, lane);
        bool is_on = offset >= 0 && offset <= last && (density || random_bits() % 2);
        access.mask[lane] = is_on ? UINT32_MAX : 0;
        access.is_masked |= !is_on;
    }
    return access;
}

static void run(const struct target *target, struct access *access, bool stores, void *values) {
    void *mask = access->is_masked ? access->mask : NULL;
    unsigned linear = (stores ? HELPER_store_8 : HELPER_load_8) + access->size_index;
    unsigned indexed = (stores ? HELPER_scatter_8 : HELPER_gather_8) + access->size_index;
    if (access->is_indexed)
        ((indexed_routine *)target->helpers[indexed])(values, memory, (uint32_t)access->offset,
                                                      access->stride, access->indices, mask, LANES);
    else
        ((linear_routine *)target->helpers[linear])(values, memory + access->offset, access->stride,
                                                    mask, LANES);
}

static void test_access(const struct target *target, struct access access) {
    uint64_t values[LANES];
    char *bytes = (char *)values;
    run(target, &access, false, values);
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint64_t element = 0;
        if (!access.mask[lane])
            continue;
        memcpy(&element, memory + offset_of(&access, lane), access.size);
        CHECK(memcmp(bytes + lane * access.lane_size, &element, access.lane_size) == 0);
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        values[lane] = random_bits();
    for (unsigned lane = 0; lane < LANES; lane++)
        if (access.mask[lane])
            memcpy(expected + offset_of(&access, lane), bytes + lane * access.lane_size,
                   access.size);
    run(target, &access, true, values);
    CHECK(memcmp(memory, expected, (size_t)memory_size) == 0);
}

static void test_target(const struct target *target) {
    for (unsigned round = 0; round < ROUNDS; round++)
        test_access(target, random_access());
}

int main(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    memory = pages + page;
    memory_size = (int32_t)page;
    CHECK(mprotect(memory, page, PROT_READ | PROT_WRITE) == 0);
    expected = malloc(page);
    CHECK(expected != NULL);
    for (size_t i = 0; i < page; i++)
        memory[i] = expected[i] = (char)random_bits();
    for_each_target(test_target);
    free(expected);
    return 0;
}
