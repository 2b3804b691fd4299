#include "coreemu/host/cores.h"

#include "common/cgroup.h"
#include "coreemu/host/topology.h"

#include <sched.h>
#include <stdalign.h>
#include <unistd.h>

enum {
    /* A few times what it costs to sleep and be woken. */
    SPIN_TIME = 50 * MICROSECOND,
    SPINS_PER_CHECK = 16,
    /* A slow migration means that other processes hold that core, so the pause before the next
       grows with its time. */
    MOVE_PAUSE = MILLISECOND,
    MOVE_PAUSE_FACTOR = 50,
    /* Reading the topology takes milliseconds, which a short-lived process is spared. */
    TOPOLOGY_DELAY = 100 * MILLISECOND,
};

static cpu_set_t process_cpus;
static unsigned cpu_count, usable_count;
static uint64_t first_use_time;

/* The CPUs in the order in which to fill them: by number, until the topology is known. */
static int numeric_order[CPU_SETSIZE], topology_order[CPU_SETSIZE];
static _Atomic(const int *) cpu_order = numeric_order;

static struct {
    alignas(CACHE_LINE_SIZE) atomic_uint awake_pes;
    atomic_int host_cpu; /* of the host thread that waited last */
    atomic_bool host_sleeps;
    atomic_uint pes_on[CPU_SETSIZE];
} census;

static void find_process_cpus(void) {
    usable_count = usable_cpu_count(&process_cpus);
    cpu_count = 0; /* the child of a fork runs this again if it was under way */
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &process_cpus))
            numeric_order[cpu_count++] = cpu;
    first_use_time = time_now();
}

unsigned cores_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_process_cpus);
    return usable_count;
}

static void *read_topology(void *unused) {
    (void)unused;
    thread_adopt("manycl-topology");
    if (topology_order_cpus(&process_cpus, topology_order) == cpu_count)
        atomic_store(&cpu_order, topology_order);
    return NULL;
}

static void ask_for_topology(uint64_t now) {
    static atomic_flag asked = ATOMIC_FLAG_INIT;
    if (now - first_use_time > TOPOLOGY_DELAY && !atomic_flag_test_and_set(&asked))
        thread_start(NULL, read_topology, NULL);
}

static int current_cpu(void) {
    int cpu = sched_getcpu();
    return cpu < CPU_SETSIZE ? cpu : NO_CPU;
}

static unsigned pes_on(int cpu) {
    return cpu == NO_CPU ? 0 : atomic_load(&census.pes_on[cpu]);
}

static bool host_runs_on(int cpu) {
    return !atomic_load(&census.host_sleeps) && atomic_load(&census.host_cpu) == cpu;
}

void cores_join(void) {
    sched_setaffinity(0, sizeof process_cpus, &process_cpus);
}

void cores_occupy(const struct core_claim *claim) {
    atomic_fetch_add(&census.awake_pes, 1);
    if (claim->cpu != NO_CPU)
        atomic_fetch_add(&census.pes_on[claim->cpu], 1);
}

void cores_vacate(const struct core_claim *claim) {
    atomic_fetch_sub(&census.awake_pes, 1);
    if (claim->cpu != NO_CPU)
        atomic_fetch_sub(&census.pes_on[claim->cpu], 1);
}

static void claim_cpu(struct core_claim *claim, int cpu) {
    if (cpu == claim->cpu)
        return;
    cores_vacate(claim);
    claim->cpu = cpu;
    cores_occupy(claim);
}

/* A CPU without a PE, and if possible not the host's. */
static int find_empty_cpu(void) {
    const int *order = atomic_load(&cpu_order);
    int host_cpu = atomic_load(&census.host_cpu), found = NO_CPU;
    for (unsigned i = 0; i < cpu_count && (found == NO_CPU || found == host_cpu); i++)
        if (pes_on(order[i]) == 0)
            found = order[i];
    return found;
}

void cores_settle(struct core_claim *claim) {
    claim_cpu(claim, current_cpu());
    unsigned awake = atomic_load(&census.awake_pes);
    bool beside_pe = pes_on(claim->cpu) > 1 && awake <= cpu_count;
    bool beside_host = claim->cpu == atomic_load(&census.host_cpu) && awake < cpu_count;
    if (!beside_pe && !beside_host)
        return;
    uint64_t start = time_now();
    int target = start < claim->next_move_time ? NO_CPU : find_empty_cpu();
    if (target == NO_CPU)
        return;

    ask_for_topology(start);
    claim_cpu(claim, target);
    cpu_set_t only_target;
    CPU_ZERO(&only_target);
    CPU_SET(target, &only_target);
    sched_setaffinity(0, sizeof only_target, &only_target);
    cores_join();
    uint64_t end = time_now();
    claim->next_move_time = end + larger_of(MOVE_PAUSE, MOVE_PAUSE_FACTOR * (end - start));
}

void cores_send_away(pthread_t thread) {
    cpu_set_t others = process_cpus;
    CPU_CLR(current_cpu(), &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof process_cpus, &process_cpus);
}

static bool pe_may_spin(int cpu) {
    return pes_on(cpu) <= 1 && !host_runs_on(cpu) && atomic_load(&census.awake_pes) <= usable_count;
}

static bool host_may_spin(int cpu) {
    return pes_on(cpu) == 0 && atomic_load(&census.awake_pes) < usable_count;
}

static bool spin(atomic_int *word, int value, bool (*may_spin)(int cpu), int cpu) {
    uint64_t deadline = 0;
    while (may_spin(cpu)) {
        for (unsigned i = 0; i < SPINS_PER_CHECK; i++) {
            if (atomic_load(word) != value)
                return true;
            thread_relax();
        }
        uint64_t now = time_now();
        if (deadline == 0)
            deadline = now + SPIN_TIME;
        if (now > deadline)
            break;
    }
    return atomic_load(word) != value;
}

bool cores_spin_as_pe(struct core_claim *claim, atomic_int *word, int value) {
    return atomic_load(word) != value || spin(word, value, pe_may_spin, claim->cpu);
}

static int note_host_cpu(void) {
    int cpu = current_cpu();
    if (atomic_load(&census.host_cpu) != cpu)
        atomic_store(&census.host_cpu, cpu);
    return cpu;
}

bool cores_spin_as_host(atomic_int *word, int value) {
    return spin(word, value, host_may_spin, note_host_cpu());
}

void cores_sleep_as_host(atomic_int *word, int value) {
    atomic_store(&census.host_sleeps, true);
    thread_sleep_on(word, value);
    atomic_store(&census.host_sleeps, false);
    note_host_cpu();
}

void cores_wake_host(atomic_int *word) {
    atomic_store(&census.host_sleeps, false);
    thread_wake(word);
}

void cores_forget_threads(void) {
    atomic_store(&census.awake_pes, 0);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        atomic_store(&census.pes_on[cpu], 0);
}
