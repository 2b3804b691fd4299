#include "runtime/named_holds.h"

#include "common/fork.h"
#include "common/log.h"
#include "common/settings.h"
#include "runtime/call.h"

#include <stdlib.h>
#include <string.h>

struct named_holds {
    struct holds holds;
    atomic_uint held_count; /* lets launches skip the lock */
    uint32_t name_count;
    char *names[]; /* by the kernel's number, with NULL for those that are free; one for each PE */
};

static struct lock lock;
GUARD_AGAINST_FORK(lock, RANK_LEAF, NULL)

/* The kernel's number, or else a free one. Each hold has a PE and one is shared, so there is one.
 */
static uint32_t number_kernel(const struct named_holds *table, const char *name, size_t length) {
    uint32_t vacant = table->name_count;
    for (uint32_t i = 0; i < table->name_count; i++) {
        const char *known = table->names[i];
        if (known && strncmp(known, name, length) == 0 && !known[length])
            return i;
        vacant = known ? vacant : i;
    }
    return vacant;
}

/* Also gives the most that the kernel could hold. */
static cl_int set_hold(struct named_holds *table, struct named_count hold,
                       const struct pe_set *device, unsigned *most) {
    uint32_t kernel = number_kernel(table, hold.name, hold.length);
    *most = holds_most(&table->holds, kernel, device);
    if (hold.count > *most)
        return CL_INVALID_VALUE;
    char *name = hold.count ? strndup(hold.name, hold.length) : NULL;
    if (hold.count && !name)
        return CL_OUT_OF_HOST_MEMORY;
    free(table->names[kernel]);
    table->names[kernel] = name;
    table->name_count += name && kernel == table->name_count;
    holds_set(&table->holds, kernel, hold.count, device);
    const struct pe_set *shared = &table->holds.shared;
    table->held_count = table->holds.pe_count - pe_set_count_common(shared, shared, MAX_PES);
    return CL_SUCCESS;
}

static struct named_holds *new_table(unsigned pe_count) {
    struct named_holds *table = allocate(1, sizeof *table + pe_count * sizeof(char *));
    if (table)
        holds_clear(&table->holds, pe_count);
    return table;
}

struct named_holds *named_holds_create(const struct pe_set *pes) {
    unsigned pe_count = pe_set_count_common(pes, pes, MAX_PES), most = 0;
    struct named_holds *table = new_table(pe_count);
    struct named_count hold = {0};
    cl_int status = CL_SUCCESS;
    for (const char *rest = settings_get()->holds;
         table && rest && status == CL_SUCCESS && next_reservation(&rest, &hold);)
        status = set_hold(table, hold, pes, &most);
    if (status == CL_SUCCESS)
        return table;
    named_holds_destroy(table);
    if (!REQUIRE(status == CL_INVALID_VALUE, status, "no memory for MANYCL_HOLD"))
        return NULL;
    log_warn("ignoring MANYCL_HOLD on a device of %u PEs: it would leave none for other kernels, "
             "as %.*s asks for %u and can hold %u",
             pe_count, (int)hold.length, hold.name, hold.count, most);
    return new_table(pe_count);
}

void named_holds_destroy(struct named_holds *table) {
    for (uint32_t i = 0; table && i < table->name_count; i++)
        free(table->names[i]);
    free(table);
}

void named_holds_set(struct named_holds *table, const char *kernel_name, unsigned count,
                     const struct pe_set *device) {
    unsigned most;
    lock_acquire(&lock);
    cl_int status = set_hold(table, (struct named_count){kernel_name, strlen(kernel_name), count},
                             device, &most);
    lock_release(&lock);
    if (status == CL_INVALID_VALUE)
        refuse(status,
               "count is %u, but %s can hold %u PEs of device: any others are held for other "
               "kernels, or must be left for those with no hold",
               count, kernel_name, most);
    else if (status != CL_SUCCESS)
        refuse(status, "no memory for kernel_name");
}

bool named_holds_view(const struct named_holds *table, const char *kernel_name,
                      const struct pe_set *device, struct hold_view *view) {
    if (table->held_count == 0 || settings_get()->policy == SCHEDULE_EXCLUSIVE)
        return false;
    lock_acquire(&lock);
    uint32_t kernel =
        kernel_name ? number_kernel(table, kernel_name, strlen(kernel_name)) : HOLDS_NO_KERNEL;
    holds_view(&table->holds, kernel, device, view);
    lock_release(&lock);
    return true;
}
