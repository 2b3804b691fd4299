/* The emulated arrays: which of a launch's PEs are woken, and when.
 *
 * A reserved launch wakes all its PEs. The PEs of other launches stand by until the host has a
 * core for them, and one that wakes too late to help is not waited for. A launch for which no
 * thread can be started waits for those that there are. A timer keeps any launch or work-group from
 * waiting long behind others that do not end, enforces time limits, and rings alarms. */
#include "common/fork.h"
#include "common/settings.h"
#include "coreemu/driver.h"
#include "coreemu/threads/batches.h"
#include "coreemu/threads/memory.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TICK = MILLISECOND, LONGEST_TICK = 100 * MILLISECOND };

/* For how long none of a gang's work-groups must end, before it gets more threads than cores. */
enum { GANG_PATIENCE = 10 };

/* A thread that has not begun after this long may be queued behind the PE that did the work, and
 * would miss the next launches too. */
enum { LONGEST_WAKING = 50 * MICROSECOND };

struct array {
    struct link arrays;
    struct pe_pool pool;
    atomic_uint provided; /* threads that the pool is known to have */
    unsigned pe_count;
    struct pe pes[];
};

/* All arrays share the host's cores, and so one lock. */
static struct {
    alignas(CACHE_LINE_SIZE) struct lock lock;
    unsigned elastic_workers;
    atomic_int timer_wanted;
    bool timer_runs, timer_sleeps;
    struct link understaffed; /* launches with PEs on standby, oldest first */
    struct link limited;      /* launches with a time limit */
    struct link arrays, alarms;
} host = {.alarms = EMPTY_LIST(host.alarms),
          .limited = EMPTY_LIST(host.limited),
          .understaffed = EMPTY_LIST(host.understaffed),
          .arrays = EMPTY_LIST(host.arrays)};

static struct pe *pe_at(const struct link *link) {
    return CONTAINER_OF(link, struct pe, in_launch);
}

static struct array_launch *understaffed_at(const struct link *link) {
    return CONTAINER_OF(link, struct array_launch, understaffed);
}

/* Waking PEs for launches. All of it needs the lock. */

static void leave_standby(struct pe *pe) {
    list_remove(&pe->in_launch);
    if (list_is_empty(&pe->launch->standby))
        list_remove(&pe->launch->understaffed);
}

static void end_launch(struct array_launch *launch) {
    for (struct link *link; (link = list_pop(&launch->standby));)
        pe_at(link)->launch = NULL;
    list_remove(&launch->understaffed);
    list_remove(&launch->limited);
}

static void enlist(struct pe *pe) {
    pe_take_thread(pe, &pe->launch->array->pool);
    pe->is_working = true;
    pe->rank = pe->launch->worker_count++;
    pe->followers[0] = pe->followers[1] = NULL;
}

static void set_to_work(struct pe *pe) {
    enlist(pe);
    list_insert(&pe->launch->workers, &pe->in_launch);
    host.elastic_workers++;
    pe_signal(pe);
}

/* PEs join in a fixed order, which gives each the same share every time. A brief launch has only
 * one share, and would take less time than waking a thread. */
static struct pe *choose_worker(const struct array_launch *launch) {
    unsigned choices = atomic_load(&launch->brief) ? launch->width : 0;
    struct pe *awake = NULL;
    for (struct link *link = launch->standby.next; choices-- > 0 && link != &launch->standby;
         link = link->next)
        if (pe_is_awake(pe_at(link)) &&
            (!awake || pe_worked_last(pe_at(link), &launch->array->pool)))
            awake = pe_at(link);
    return awake ? awake : pe_at(launch->standby.next);
}

static bool add_worker(struct array_launch *launch) {
    if (!pool_make_idle(&launch->array->pool, 1))
        return false;
    struct pe *pe = choose_worker(launch);
    leave_standby(pe);
    set_to_work(pe);
    return true;
}

/* Sets all of a reserved launch's PEs to work, or none. They wake each other, as a tree. Woken from
 * here, they would take this thread's core while it holds the lock. */
static bool add_all_workers(struct array_launch *launch) {
    if (!pool_make_idle(&launch->array->pool, launch->width))
        return false;
    struct pe *root = pe_at(launch->standby.next);
    struct link *leader = &root->in_launch;
    for (struct link *link = leader; link != &launch->standby; link = link->next) {
        struct pe *pe = pe_at(link);
        enlist(pe);
        if (pe == root)
            continue;
        pe_at(leader)->followers[(pe->rank - 1) % 2] = pe;
        if (pe->rank % 2 == 0)
            leader = leader->next;
    }
    list_clear(&launch->standby);
    list_remove(&launch->understaffed);
    pe_signal(root);
    return true;
}

static bool wants_worker(const struct array_launch *launch) {
    if (list_is_empty(&launch->standby))
        return false;
    return launch->worker_count == 0 ||
           (launch->worker_count < launch->width && !atomic_load(&launch->brief) &&
            shares_have_groups_left(launch));
}

static bool host_has_room(void) {
    return host.elastic_workers < cores_count();
}

static bool needs_timer(const struct array_launch *launch) {
    return !list_is_empty(&launch->standby) &&
           (launch->worker_count == 0 || launch->is_gang || atomic_load(&launch->brief));
}

static void call_timer(void) {
    atomic_store_explicit(&host.timer_wanted, true, memory_order_relaxed);
    if (host.timer_sleeps)
        thread_wake(&host.timer_wanted);
    host.timer_sleeps = false;
}

static void staff(struct array_launch *launch) {
    if (launch->reserved && !list_is_empty(&launch->standby))
        add_all_workers(launch);
    while (!launch->reserved && host_has_room() && wants_worker(launch) && add_worker(launch))
        continue;
    if (needs_timer(launch))
        call_timer();
}

static void staff_all(void) {
    struct link *link = host.understaffed.next;
    while (link != &host.understaffed && host_has_room()) {
        struct array_launch *launch = understaffed_at(link);
        link = link->next;
        staff(launch);
    }
}

/* The caller takes it off the launch's count of workers. */
static void discharge(struct pe *pe) {
    struct array_launch *launch = pe->launch;
    if (!launch->reserved) {
        list_remove(&pe->in_launch);
        host.elastic_workers--;
    }
    pe->launch = NULL;
    pe->is_working = false;
    pe_release_thread(pe, &launch->array->pool);
    atomic_store_explicit(&pe->context.cancel, 0, memory_order_relaxed);
}

/* A woken thread may wait milliseconds for a core. Once no work is left for it, the launch does not
 * wait with it. A recalled PE is left to report that it has yielded. */
static void discharge_latecomers(struct array_launch *launch, const struct pe *caller) {
    for (struct link *link = launch->workers.next; link != &launch->workers;) {
        struct pe *pe = pe_at(link);
        link = link->next;
        if (pe != caller && !atomic_load(&pe->recalled) && pe_withdraw_signal(pe)) {
            if (launch->end_time - launch->start_time > LONGEST_WAKING)
                pe_send_away(pe);
            discharge(pe);
            launch->worker_count--;
        }
    }
}

/* The launch must have a PE at work, which then finishes it. */
static void abandon(struct array_launch *launch) {
    shares_drop(launch);
    /* The others may be waiting for a work-group that will now never run. */
    struct array *array = launch->array;
    for (struct pe *pe = array->pes; pe < array->pes + array->pe_count; pe++)
        if (pe->launch == launch && pe->is_working)
            atomic_store(&pe->context.cancel, 1);
}

/* The timer */

static void enforce_time_limits(void) {
    for (struct link *link = host.limited.next; link != &host.limited; link = link->next) {
        struct array_launch *launch = CONTAINER_OF(link, struct array_launch, limited);
        if (launch_times_out(launch, time_now(), LONGEST_TICK))
            abandon(launch);
    }
}

/* Doubles the workers of a gang whose work-groups seem to wait for those that have not started. */
static void watch_gang(struct array_launch *launch) {
    uint64_t started = shares_progress(launch);
    uint64_t ended = started - smaller_of(started, launch->worker_count);
    launch->stalled_ticks = ended > launch->groups_ended ? 0 : launch->stalled_ticks + 1;
    launch->groups_ended = larger_of(ended, launch->groups_ended);
    if (launch->stalled_ticks < GANG_PATIENCE)
        return;
    for (unsigned more = launch->worker_count; more > 0; more--)
        if (list_is_empty(&launch->standby) || !add_worker(launch))
            break;
}

/* A launch that outlasts a tick is not brief, and the oldest without a worker gets one even though
 * every core is taken. Returns whether another tick is needed. */
static bool tick(void) {
    bool again = atomic_exchange(&host.timer_wanted, false), has_forced = false;
    for (struct link *link = host.understaffed.next; link != &host.understaffed;) {
        struct array_launch *launch = understaffed_at(link);
        link = link->next;
        if (launch->worker_count == 0) {
            again = true;
            has_forced = has_forced || (launch->reserved ? add_all_workers : add_worker)(launch);
            continue;
        }
        atomic_store(&launch->brief, false);
        if (launch->is_gang && shares_have_groups_left(launch)) {
            again = true;
            watch_gang(launch);
        }
    }
    staff_all();
    enforce_time_limits();
    return again || !list_is_empty(&host.limited) || !list_is_empty(&host.alarms);
}

static struct array_alarm *take_due_alarm(void) {
    if (list_is_empty(&host.alarms))
        return NULL;
    struct array_alarm *alarm = CONTAINER_OF(host.alarms.next, struct array_alarm, link);
    if (alarm->due > time_now())
        return NULL;
    list_remove(&alarm->link);
    return alarm;
}

static void *run_timer(void *unused) {
    (void)unused;
    thread_adopt("manycl-timer");
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = TICK}, NULL);
        lock_acquire(&host.lock);
        bool sleeps = host.timer_sleeps = !tick();
        struct array_alarm *alarm = take_due_alarm();
        lock_release(&host.lock);
        if (alarm)
            alarm->ring(alarm);
        while (sleeps && !atomic_load(&host.timer_wanted))
            thread_sleep_on(&host.timer_wanted, false);
    }
    return NULL;
}

static bool start_timer(void) {
    host.timer_runs = host.timer_runs || thread_start(NULL, run_timer, NULL);
    return host.timer_runs;
}

/* A PE's thread */

static void work(struct shift *shift) {
    enum shift_end end;
    while ((end = shift_work(shift)) == SHIFT_NEEDS_HELP) {
        lock_acquire(&host.lock);
        atomic_store(&shift->launch->brief, false);
        staff(shift->launch);
        lock_release(&host.lock);
    }
    if (end == SHIFT_FAILED) {
        lock_acquire(&host.lock);
        shift->launch->fault.cause = ARRAY_LACKS_MEMORY;
        abandon(shift->launch);
        lock_release(&host.lock);
    }
}

static void record_shift(const struct shift *shift) {
    struct array_launch *launch = shift->launch;
    if (launch->start_time == 0 || shift->start_time < launch->start_time)
        launch->start_time = shift->start_time;
    launch->end_time = larger_of(launch->end_time, shift->end_time);
    launch->busy_time += shift->end_time - shift->start_time;
}

static void serve_launch(struct pe *pe) {
    for (size_t i = 0; i < COUNT_OF(pe->followers) && pe->followers[i]; i++)
        pe_signal(pe->followers[i]);
    struct shift shift = shift_begin(pe);
    struct array_launch *launch = shift.launch;
    work(&shift);

    lock_acquire(&host.lock);
    record_shift(&shift);
    if (!shares_have_groups_left(launch))
        discharge_latecomers(launch, pe);
    discharge(pe);
    if (atomic_load(&pe->recalled)) {
        atomic_store(&pe->recalled, false);
        /* It still counts as a worker, which keeps the launch from finishing meanwhile. */
        lock_release(&host.lock);
        launch->calls->yielded(launch, pe->context.id);
        lock_acquire(&host.lock);
    }
    bool is_last = --launch->worker_count == 0 && !shares_have_groups_left(launch);
    if (is_last)
        end_launch(launch);
    else
        staff(launch);
    bool others_wait = !list_is_empty(&host.understaffed);
    lock_release(&host.lock);

    /* This often starts the next launch on the same PE, which then keeps its core. */
    if (is_last)
        launch->calls->finished(launch);
    if (others_wait) {
        lock_acquire(&host.lock);
        staff_all();
        lock_release(&host.lock);
    }
}

/* The driver's calls */

static struct array *start_array(struct array_shape shape, char problem[PROBLEM_SIZE]) {
    (void)problem;
    unsigned pe_count = shape.pe_count;
    cores_count();
    size_t size = sizeof(struct array) + pe_count * sizeof(struct pe);
    struct array *array = aligned_alloc(alignof(struct array), size);
    if (!array)
        return NULL;
    memset(array, 0, size);
    array->pe_count = pe_count;
    array->pool = (struct pe_pool){
        .serve = serve_launch,
        .local_memory_size = round_up(shape.local_memory_size, KERNEL_MEMORY_ALIGNMENT),
        .memory = shape.memory,
        .threads = EMPTY_LIST(array->pool.threads),
        .idle = EMPTY_LIST(array->pool.idle),
    };
    for (unsigned id = 0; id < pe_count; id++)
        array->pes[id].context.id = id;
    lock_acquire(&host.lock);
    list_insert(&host.arrays, &array->arrays);
    lock_release(&host.lock);
    return array;
}

static void stop_array(struct array *array) {
    lock_acquire(&host.lock);
    list_remove(&array->arrays);
    lock_release(&host.lock);
    pool_stop(&array->pool);
    free(array);
}

static const char *provide_threads(struct array *array, unsigned count) {
    if (count <= atomic_load_explicit(&array->provided, memory_order_relaxed))
        return NULL;
    struct pe_pool *pool = &array->pool;
    lock_acquire(&host.lock);
    unsigned busy = pool->thread_count - pool->idle_count;
    bool has_enough =
        start_timer() && pool_make_idle(pool, count - (unsigned)smaller_of(busy, count));
    atomic_store(&array->provided, pool->thread_count);
    lock_release(&host.lock);
    return has_enough ? NULL : "no memory or threads";
}

static void begin_launch(struct array *array, struct array_launch *launch, uint64_t pe_limit) {
    launch->array = array;
    uint64_t batches = divide_rounding_up(launch->group_count, launch->group_granule);
    launch->width = (unsigned)smaller_of(batches, pe_limit);
    shares_divide(launch);
    list_clear(&launch->standby);
    list_clear(&launch->workers);
    list_clear(&launch->understaffed);
    list_clear(&launch->limited);
}

static enum array_outcome add_pes(struct array *array, struct array_launch *launch,
                                  const uint16_t *pes, unsigned count) {
    if (launch->reserved) {
        atomic_store(&launch->brief, false);
        begin_launch(array, launch, count);
        count = launch->width;
    } else if (launch->width == 0) {
        begin_launch(array, launch, smaller_of(cores_count(), array->pe_count));
    } else if (!shares_have_groups_left(launch)) {
        return ARRAY_NOT_NEEDED;
    }
    if (list_is_empty(&launch->standby))
        list_insert(&host.understaffed, &launch->understaffed);
    for (unsigned i = 0; i < count; i++) {
        array->pes[pes[i]].launch = launch;
        list_insert(&launch->standby, &array->pes[pes[i]].in_launch);
    }
    staff(launch);
    return ARRAY_RUNNING;
}

static enum array_outcome run_launch(struct array *array, struct array_launch *launch,
                                     const uint16_t *pes, unsigned count) {
    lock_acquire(&host.lock);
    enum array_outcome outcome = add_pes(array, launch, pes, count);
    if (outcome == ARRAY_RUNNING && launch->time_limit && list_is_empty(&launch->limited)) {
        launch->timed_at = time_now();
        list_insert(&host.limited, &launch->limited);
        call_timer();
    }
    lock_release(&host.lock);
    return outcome;
}

static bool recall_pe(struct array *array, unsigned id) {
    struct pe *pe = &array->pes[id];
    lock_acquire(&host.lock);
    struct array_launch *launch = pe->launch;
    if (launch && !pe->is_working) {
        leave_standby(pe);
        /* A launch's last PE does one batch first, so that recalls cannot starve it. */
        if (launch->worker_count == 0 && list_is_empty(&launch->standby) &&
            pool_make_idle(&array->pool, 1))
            set_to_work(pe);
        else
            pe->launch = NULL;
    }
    bool is_idle = !pe->is_working;
    atomic_store(&pe->recalled, !is_idle);
    lock_release(&host.lock);
    return is_idle;
}

static void set_alarm(struct array *array, struct array_alarm *alarm) {
    (void)array;
    lock_acquire(&host.lock);
    alarm->due = time_now() + ARRAY_ALARM_TIME;
    list_insert(&host.alarms, &alarm->link);
    call_timer();
    lock_release(&host.lock);
}

/* In the child of a fork every launch is forgotten, and the arrays are ready for more. */
static void forget_threads(void) {
    for (struct link *link = host.arrays.next; link != &host.arrays; link = link->next) {
        struct array *array = CONTAINER_OF(link, struct array, arrays);
        pool_forget_threads(&array->pool);
        atomic_store(&array->provided, 0);
        for (struct pe *pe = array->pes; pe < array->pes + array->pe_count; pe++) {
            pe->launch = NULL;
            pe->is_working = false;
            atomic_store(&pe->recalled, false);
            atomic_store(&pe->context.cancel, 0);
        }
    }
    list_clear(&host.understaffed);
    list_clear(&host.limited);
    list_clear(&host.alarms);
    host.elastic_workers = 0;
    host.timer_runs = host.timer_sleeps = false;
    cores_forget_threads();
}

GUARD_AGAINST_FORK(host.lock, RANK_ARRAYS, forget_threads)

const struct array_driver threads_driver = {
    .most_pes = MAX_PES,
    .most_memory = WINDOW_SIZE / 4 * 3, /* the rest is for PEs */
    .usual_profile = "uniform",
    .device_memory = threads_device_memory,
    .start = start_array,
    .stop = stop_array,
    .provide = provide_threads,
    .run = run_launch,
    .recall = recall_pe,
    .useful_width = cores_count,
    .set_alarm = set_alarm,
};
