#include "coreemu/host/topology.h"

#include <hwloc.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For the private copy of hwloc, whose code cannot refer to the variables of another library. */
FILE *topology_stdout, *topology_stderr;
const char *topology_program_invocation_name = "";

const char *topology_getenv(const char *name) {
    /* Plug-ins take longer to load than all else, and one of them is an OpenCL client. */
    if (strcmp(name, "HWLOC_PLUGINS_PATH") == 0)
        return "";
    if (strcmp(name, "HWLOC_HIDE_ERRORS") == 0)
        return "2";
    return getenv(name);
}

/* hwloc does not survive a failed allocation, so it is left at once. What it held is lost. */
static jmp_buf escape;

static void *or_escape(void *memory, bool was_wanted) {
    if (!memory && was_wanted)
        longjmp(escape, 1);
    return memory;
}

void *topology_malloc(size_t size) {
    return or_escape(malloc(size), size);
}

void *topology_calloc(size_t count, size_t size) {
    return or_escape(calloc(count, size), count && size);
}

void *topology_realloc(void *memory, size_t size) {
    return or_escape(realloc(memory, size), size);
}

char *topology_strdup(const char *text) {
    return or_escape(strdup(text), true);
}

static bool is_allowed(const struct hwloc_obj *unit, const cpu_set_t *allowed) {
    return unit->os_index < CPU_SETSIZE && CPU_ISSET(unit->os_index, allowed);
}

/* How many allowed hardware threads of the same core come before this one. */
static unsigned rank_in_core(const struct hwloc_obj *unit, const cpu_set_t *allowed) {
    unsigned rank = 0;
    if (unit->parent->type == HWLOC_OBJ_CORE)
        for (unit = unit->prev_sibling; unit; unit = unit->prev_sibling)
            rank += is_allowed(unit, allowed);
    return rank;
}

static unsigned list_cpus(hwloc_topology_t topology, const cpu_set_t *allowed, int *order) {
    unsigned count = 0;
    for (unsigned rank = 0;; rank++) {
        unsigned count_before = count;
        for (hwloc_obj_t unit = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); unit;
             unit = unit->next_cousin)
            if (is_allowed(unit, allowed) && rank_in_core(unit, allowed) == rank)
                order[count++] = (int)unit->os_index;
        if (count == count_before)
            return count;
    }
}

static unsigned ask_hwloc(const cpu_set_t *allowed, int *order) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return 0;
    hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    /* That component visits every CPU of the machine, also those outside the process's set. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    unsigned count = hwloc_topology_load(topology) == 0 ? list_cpus(topology, allowed, order) : 0;
    hwloc_topology_destroy(topology);
    return count;
}

unsigned topology_order_cpus(const cpu_set_t *allowed, int *order) {
    topology_stdout = topology_stderr = stderr;
    if (setjmp(escape))
        return 0;
    return ask_hwloc(allowed, order);
}
