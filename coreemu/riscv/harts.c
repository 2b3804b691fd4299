/* Arrays of RISC-V harts. The host hands each hart one batch of work-groups at a time, through its
 * mailbox, so a recall needs nothing of the firmware.
 *
 * Each array has a thread that takes the harts' answers, and makes all the calls back. */
#include "common/fork.h"
#include "coreemu/driver.h"
#include "coreemu/riscv/board.h"
#include "coreemu/riscv/memory.h"
#include "coreemu/riscv/toolchain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* An order and its answer take about 0.1 ms, and far longer if harts outnumber cores. */
    LONGEST_BATCH = 20 * MILLISECOND,
    BATCH_GROWTH = 8,
    TICK = ARRAY_ALARM_TIME / 2,
    LONGEST_TICK = 1000 * MILLISECOND,
};

struct hart {
    struct mailbox *box;
    struct array_launch *launch; /* that it is granted to */
    bool is_busy, is_recalled;
    uint32_t sent;
    enum order order;
    uint64_t batch_size, batch_start;
    /* In the harts' RAM. Kernels can overwrite the context, so the host keeps its own pointers. */
    struct pe_context *context;
    void *scratch;
    size_t scratch_size;
};

struct array {
    struct link arrays;
    uint64_t number;
    struct ram *ram;
    struct board *board;
    pthread_t thread;
    bool has_thread, is_stopping, must_ring;
    struct link launches;
    struct array_alarm *alarm;
    size_t pe_memory_size; /* of a context and the local memory after it */
    unsigned hart_count;
    struct hart harts[];
};

static struct lock lock;
static struct link arrays = EMPTY_LIST(arrays);

enum { CONTEXT_SIZE = KERNEL_MEMORY_ALIGNMENT + KERNEL_LOCAL_MARGIN };
enum { ARGUMENTS_OFFSET = 2 * KERNEL_MEMORY_ALIGNMENT };

_Static_assert(sizeof(struct kernel_launch) <= ARGUMENTS_OFFSET, "the arguments follow it");

static struct array_launch *launch_at(const struct link *link) {
    return CONTAINER_OF(link, struct array_launch, in_array);
}

static struct loaded_code *code_of(struct array_launch *launch) {
    return launch->calls->code(launch)->loaded;
}

static bool has_groups_left(const struct array_launch *launch) {
    return launch->next_group[0] < launch->group_count;
}

static bool is_dead(const struct array *array) {
    return !array->has_thread || board_is_dead(array->board);
}

/* Orders. All of it needs the lock. */

static void send_order(struct array *array, struct hart *hart, enum order order) {
    hart->box->order = order;
    hart->box->sent = ++hart->sent;
    array->must_ring = true;
}

static void begin_order(struct array *array, struct hart *hart, enum order order) {
    hart->is_busy = true;
    hart->order = order;
    hart->batch_start = time_now();
    hart->launch->worker_count++;
    hart->box->stop = false;
    send_order(array, hart, order);
}

static void unlock(struct array *array) {
    if (array->must_ring)
        board_ring(array->board);
    array->must_ring = false;
    lock_release(&lock);
}

/* Its other harts are stopped too: they may be waiting for a work-group that will never run. */
static void abandon(struct array *array, struct array_launch *launch) {
    launch->next_group[0] = launch->group_count;
    for (struct hart *hart = array->harts; hart < array->harts + array->hart_count; hart++)
        if (hart->launch == launch && hart->is_busy)
            hart->box->stop = array->must_ring = true;
    board_interrupt(array->board);
}

static void fail(struct array *array, struct array_launch *launch, struct array_fault fault) {
    if (!launch->fault.cause)
        launch->fault = fault;
    abandon(array, launch);
}

static bool prepare_context(struct array *array, struct hart *hart, size_t scratch_size) {
    if (scratch_size > hart->scratch_size) {
        window_free(&array->ram->heap, hart->scratch, hart->scratch_size);
        hart->scratch = window_allocate(&array->ram->heap, scratch_size, KERNEL_MEMORY_ALIGNMENT);
        hart->scratch_size = hart->scratch ? scratch_size : 0;
    }
    *hart->context = (struct pe_context){.id = (uint32_t)(hart - array->harts),
                                         .local_memory = (char *)hart->context + CONTEXT_SIZE,
                                         .scratch = hart->scratch};
    return scratch_size <= hart->scratch_size;
}

/* Ever smaller batches let the harts end together. */
static uint64_t choose_batch(const struct hart *hart) {
    const struct array_launch *launch = hart->launch;
    uint64_t next = launch->next_group[0], left = launch->group_count - next;
    uint64_t fair = launch->width > 1 ? divide_rounding_up(left, 2 * launch->width) : left;
    uint64_t size = launch->is_gang ? 1 : smaller_of(hart->batch_size, fair);
    if (launch->runs.length)
        left = smaller_of(left, launch->runs.length - next % launch->runs.length);
    return smaller_of(round_up(size, launch->group_granule), left);
}

static void send_batch(struct array *array, struct hart *hart) {
    struct array_launch *launch = hart->launch;
    struct mailbox *box = hart->box;
    hart->batch_size = choose_batch(hart);
    box->entry = code_of(launch)->entry;
    box->launch = window_address(launch->device_copy);
    box->pe_context = window_address(hart->context);
    box->first_group = group_in_range(launch->runs, launch->next_group[0]);
    box->end_group = box->first_group + hart->batch_size;
    launch->next_group[0] += hart->batch_size;
    begin_order(array, hart, ORDER_RUN);
    if (launch->start_time == 0)
        launch->start_time = hart->batch_start;
}

/* One hart fetches new code for the whole array, while the launch's others wait. */
static void feed(struct array *array, struct hart *hart) {
    struct array_launch *launch = hart->launch;
    if (!has_groups_left(launch) || launch->is_loading)
        return;
    struct loaded_code *code = code_of(launch);
    if (code->fetched_by != array->number) {
        hart->box->entry = window_address(code->start);
        hart->box->code_end = window_address(code->start + code->size);
        launch->is_loading = true;
        begin_order(array, hart, ORDER_FETCH);
    } else if (prepare_context(array, hart, launch->calls->code(launch)->scratch_size)) {
        send_batch(array, hart);
    } else {
        fail(array, launch, (struct array_fault){.cause = ARRAY_LACKS_MEMORY});
    }
}

/* The array's thread */

static struct array_fault describe_trap(const struct array *array, const struct hart *hart) {
    static const char *const causes[] = {
        "a misaligned instruction", "an instruction access fault",
        "an illegal instruction",   "a breakpoint",
        "a misaligned load",        "a load access fault",
        "a misaligned store",       "a store access fault",
    };
    uint32_t cause = hart->box->cause;
    return (struct array_fault){cause < COUNT_OF(causes) ? causes[cause] : "an unknown trap", true,
                                (unsigned)(hart - array->harts), hart->box->address};
}

static void call_for_hart(struct array *array, struct hart *hart) {
    const struct loaded_code *code = code_of(hart->launch);
    uint32_t number = hart->box->cause, request = hart->box->address;
    if (number >= code->function_count || request < HEAP_START || request >= HEAP_END) {
        fail(array, hart->launch, describe_trap(array, hart));
    } else {
        unlock(array);
        code->functions[number](&hart->launch->kernel, array->ram->window + request);
        lock_acquire(&lock);
    }
    send_order(array, hart, ORDER_RESUME);
}

static void end_batch(const struct array *array, struct hart *hart) {
    struct array_launch *launch = hart->launch;
    launch->end_time = time_now();
    uint64_t elapsed = larger_of(launch->end_time - hart->batch_start, 1);
    launch->busy_time += elapsed;
    if (board_counts_instructions(array->board))
        launch->instruction_count += hart->box->instructions;
    hart->batch_size =
        smaller_of(hart->batch_size * LONGEST_BATCH / elapsed + 1, BATCH_GROWTH * hart->batch_size);
}

static void end_fetch(struct array *array, struct array_launch *launch) {
    launch->is_loading = false;
    code_of(launch)->fetched_by = array->number;
    for (struct hart *hart = array->harts; hart < array->harts + array->hart_count; hart++)
        if (hart->launch == launch && !hart->is_busy)
            feed(array, hart);
}

/* A hart that is recalled while it fetches still runs a batch, so recalls cannot starve a launch.
 */
static void end_order(struct array *array, struct hart *hart) {
    struct array_launch *launch = hart->launch;
    hart->is_busy = false;
    launch->worker_count--;
    if (hart->order == ORDER_FETCH)
        end_fetch(array, launch);
    else
        end_batch(array, hart);
    if (!hart->is_busy && !hart->is_recalled)
        feed(array, hart);
    if (hart->is_busy || !hart->is_recalled)
        return;
    hart->launch = NULL;
    hart->is_recalled = false;
    unlock(array);
    launch->calls->yielded(launch, (unsigned)(hart - array->harts));
    lock_acquire(&lock);
}

static const struct array_fault board_has_died = {.cause = "QEMU has ended"};

static void take_answer(struct array *array, struct hart *hart) {
    if (is_dead(array)) {
        fail(array, hart->launch, board_has_died);
    } else if (hart->box->answered != hart->sent) {
        return;
    } else if (hart->box->answer == ANSWER_CALL) {
        call_for_hart(array, hart);
        return;
    } else if (hart->box->answer == ANSWER_TRAP) {
        fail(array, hart->launch, describe_trap(array, hart));
    }
    end_order(array, hart);
}

static void finish(struct array *array, struct array_launch *launch) {
    for (struct hart *hart = array->harts; hart < array->harts + array->hart_count; hart++)
        hart->launch = hart->launch == launch ? NULL : hart->launch;
    list_remove(&launch->in_array);
    window_free(&array->ram->heap, launch->device_copy, ARGUMENTS_OFFSET + launch->argument_size);
    if (launch->start_time == 0)
        launch->start_time = launch->end_time = time_now();
    unlock(array);
    launch->calls->finished(launch);
    lock_acquire(&lock);
}

/* Only this thread takes launches off the list. Returns whether any has a time limit. */
static bool review_launches(struct array *array) {
    bool has_limits = false;
    for (struct link *link = array->launches.next; link != &array->launches;) {
        struct array_launch *launch = launch_at(link);
        link = link->next;
        if (launch->time_limit && launch_times_out(launch, time_now(), LONGEST_TICK))
            abandon(array, launch);
        if (launch->worker_count == 0 && !has_groups_left(launch))
            finish(array, launch);
        else
            has_limits |= launch->time_limit != 0;
    }
    return has_limits;
}

static void *serve_array(void *argument) {
    struct array *array = argument;
    thread_adopt("manycl-harts");
    lock_acquire(&lock);
    while (!array->is_stopping) {
        for (struct hart *hart = array->harts; hart < array->harts + array->hart_count; hart++)
            if (hart->is_busy)
                take_answer(array, hart);
        bool needs_tick = review_launches(array) || array->alarm;
        struct array_alarm *alarm =
            array->alarm && array->alarm->due <= time_now() ? array->alarm : NULL;
        array->alarm = alarm ? NULL : array->alarm;
        unlock(array);
        if (alarm)
            alarm->ring(alarm);
        board_wait(array->board, needs_tick ? TICK / MILLISECOND : BOARD_FOREVER);
        lock_acquire(&lock);
    }
    unlock(array);
    return NULL;
}

/* The driver's calls */

static void stop_array(struct array *array) {
    lock_acquire(&lock);
    list_remove(&array->arrays);
    array->is_stopping = true;
    lock_release(&lock);
    if (array->has_thread) {
        board_interrupt(array->board);
        thread_join(array->thread);
    }
    board_stop(array->board);
    for (struct hart *hart = array->harts; hart < array->harts + array->hart_count; hart++) {
        window_free(&array->ram->heap, hart->context, array->pe_memory_size);
        window_free(&array->ram->heap, hart->scratch, hart->scratch_size);
    }
    free(array);
}

static bool equip_harts(struct array *array) {
    for (unsigned i = 0; i < array->hart_count; i++) {
        struct hart *hart = &array->harts[i];
        hart->box = &board_mailboxes(array->board)[i];
        hart->sent = hart->box->sent;
        hart->context = window_allocate(&array->ram->heap, array->pe_memory_size, WINDOW_PAGE_SIZE);
        if (!hart->context)
            return false;
    }
    return true;
}

static struct array *start_array(struct array_shape shape, char problem[PROBLEM_SIZE]) {
    static uint64_t array_count;
    struct array *array = calloc(1, sizeof *array + shape.pe_count * sizeof *array->harts);
    struct board *board = array ? board_start(shape.pe_count, problem) : NULL;
    if (!board) {
        free(array);
        return NULL;
    }
    *array = (struct array){
        .number = ++array_count,
        .ram = riscv_ram(),
        .board = board,
        .launches = EMPTY_LIST(array->launches),
        .pe_memory_size = CONTEXT_SIZE + shape.local_memory_size + KERNEL_LOCAL_MARGIN,
        .hart_count = shape.pe_count,
    };
    lock_acquire(&lock);
    list_insert(&arrays, &array->arrays);
    array->has_thread = equip_harts(array) && thread_start(&array->thread, serve_array, array);
    lock_release(&lock);
    if (array->has_thread)
        return array;
    snprintf(problem, PROBLEM_SIZE, "no memory or thread for %u harts", shape.pe_count);
    stop_array(array);
    return NULL;
}

static const char *provide(struct array *array, unsigned pe_count) {
    (void)pe_count;
    if (!array->has_thread)
        return "the harts belong to the process that this one was forked from";
    return is_dead(array) ? board_has_died.cause : NULL;
}

/* Harts cannot see the host's memory, so they get a copy of the launch and its arguments. */
static void begin_launch(struct array *array, struct array_launch *launch, unsigned pe_count) {
    launch->array = array;
    uint64_t batches = divide_rounding_up(launch->group_count, launch->group_granule);
    launch->width = (unsigned)smaller_of(batches, launch->reserved ? pe_count : array->hart_count);
    launch->timed_at = time_now();
    list_insert(&array->launches, &launch->in_array);
    struct kernel_launch *copy = launch->device_copy = window_allocate(
        &array->ram->heap, ARGUMENTS_OFFSET + launch->argument_size, KERNEL_MEMORY_ALIGNMENT);
    if (!copy) {
        fail(array, launch, (struct array_fault){.cause = ARRAY_LACKS_MEMORY});
        return;
    }
    *copy = launch->kernel;
    copy->arguments =
        memcpy((char *)copy + ARGUMENTS_OFFSET, launch->kernel.arguments, launch->argument_size);
}

static enum array_outcome run_launch(struct array *array, struct array_launch *launch,
                                     const uint16_t *pes, unsigned count) {
    lock_acquire(&lock);
    bool is_needed = !launch->array || has_groups_left(launch);
    if (!launch->array)
        begin_launch(array, launch, count);
    for (unsigned i = 0; is_needed && i < count; i++) {
        struct hart *hart = &array->harts[pes[i]];
        hart->launch = launch;
        hart->batch_size = 1;
        feed(array, hart);
    }
    /* No answer may come to wake the thread. */
    if (launch->time_limit || is_dead(array))
        board_interrupt(array->board);
    unlock(array);
    return is_needed ? ARRAY_RUNNING : ARRAY_NOT_NEEDED;
}

static bool recall_pe(struct array *array, unsigned pe) {
    struct hart *hart = &array->harts[pe];
    lock_acquire(&lock);
    bool is_idle = !hart->is_busy;
    hart->is_recalled = !is_idle;
    hart->launch = is_idle ? NULL : hart->launch;
    lock_release(&lock);
    return is_idle;
}

static void set_alarm(struct array *array, struct array_alarm *alarm) {
    lock_acquire(&lock);
    alarm->due = time_now() + ARRAY_ALARM_TIME;
    array->alarm = alarm;
    board_interrupt(array->board);
    lock_release(&lock);
}

static unsigned useful_width(void) {
    return BOARD_MOST_HARTS;
}

static struct window_heap *device_memory(void) {
    struct ram *ram = riscv_ram();
    return ram ? &ram->heap : NULL;
}

static void forget_threads(void) {
    for (struct link *link = arrays.next; link != &arrays; link = link->next)
        CONTAINER_OF(link, struct array, arrays)->has_thread = false;
}

GUARD_AGAINST_FORK(lock, RANK_ARRAYS, forget_threads)

const struct array_driver riscv_driver = {
    .most_pes = BOARD_MOST_HARTS,
    .most_memory = (HEAP_END - HEAP_START) / 4 * 3,
    .usual_profile = "riscv32",
    .toolchain = &riscv_toolchain,
    .device_memory = device_memory,
    .start = start_array,
    .stop = stop_array,
    .provide = provide,
    .run = run_launch,
    .recall = recall_pe,
    .useful_width = useful_width,
    .set_alarm = set_alarm,
};
