/* The observer that `manycl record` turns on: it writes a program's commands and waits to the
 * journal. It notes what each was told to follow, whether or not that had ended by then, so the
 * graph does not depend on the host's speed. */
#include "compiler/jit/launch.h"
#include "runtime/objects/memory.h"
#include "runtime/recorder/journal.h"
#include "runtime/recorder/launches.h"

#include <stdlib.h>

/* What a thread does is taken to follow its last wait. */
static _Thread_local struct thread_history own_history;

static atomic_uint_fast64_t first_threads_wait;

/* The recorder cannot see the program's own synchronisation between threads. A new thread usually
 * builds on what the first one has waited for, so it starts from that wait. */
static struct thread_history *history(void) {
    static atomic_flag has_first = ATOMIC_FLAG_INIT;
    struct thread_history *own = &own_history;
    if (!own->has_begun) {
        own->has_begun = true;
        own->is_first = !atomic_flag_test_and_set(&has_first);
        own->last_wait = first_threads_wait;
    }
    return own;
}

static void record_time(uint64_t subject, uint64_t start) {
    struct record record;
    if (!record_begin(&record, JOURNAL_TIME, subject, 2, 0))
        return;
    record_number(&record, start);
    record_number(&record, time_now() - start);
    record_end(&record);
}

/* Queues */

static uint64_t record_queue(cl_device_id device) {
    cl_device_id roots[MAX_DEVICES];
    cl_uint root_count = find_root_devices(CL_DEVICE_TYPE_ALL, roots);
    uint64_t number = journal_new_number();
    struct record record;
    if (!record_begin(&record, JOURNAL_QUEUE, number, 3 + device->pe_count, PROFILE_TEXT_SIZE))
        return number;
    record_number(&record, device_index(roots, root_count, device));
    /* The record's own room serves as the buffer, for which a small stack has no space. */
    char *profile = (char *)record.next + LONGEST_NUMBER;
    profile_format(device_profile(device), profile);
    record_text(&record, profile);
    record_number(&record, device->pe_count);
    for (unsigned pe = 0; pe < device->root->pe_count; pe++)
        if (pe_set_has(&device->pes, pe))
            record_number(&record, pe);
    record_end(&record);
    return number;
}

static uint64_t queue_number(cl_command_queue queue) {
    uint_fast64_t number = queue->notes.number;
    /* Of threads that race to describe it, all must use the winner's number. */
    if (!journal_knows(number))
        atomic_compare_exchange_strong(&queue->notes.number, &number, record_queue(queue->device));
    return queue->notes.number;
}

/* Commands */

static void number_event(cl_event event) {
    event->notes.number = journal_new_number();
}

static enum transfer_route route_of(cl_event command, cl_mem target, cl_mem source) {
    bool is_fill = command->type == CL_COMMAND_FILL_BUFFER ||
                   command->type == CL_COMMAND_FILL_IMAGE ||
                   command->type == CL_COMMAND_SVM_MEMFILL;
    bool to_array = memory_placement(target) == PLACEMENT_RESIDENT;
    bool from_array = is_fill ? to_array : memory_placement(source) == PLACEMENT_RESIDENT;
    if (to_array)
        return from_array ? ROUTE_ON_ARRAY : ROUTE_TO_ARRAY;
    return from_array ? ROUTE_FROM_ARRAY : ROUTE_IN_SHARED;
}

static void record_transfer(cl_event command, cl_mem target, cl_mem source, uint64_t bytes) {
    struct record record;
    if (!record_begin(&record, JOURNAL_TRANSFER, command->notes.number, 2, 0))
        return;
    record_number(&record, route_of(command, target, source));
    record_number(&record, bytes);
    record_end(&record);
}

static void record_enqueue(cl_event command, cl_uint wait_count, const cl_event *wait_list) {
    uint64_t queue = queue_number(command->queue);
    struct record record;
    if (!record_begin(&record, JOURNAL_ENQUEUED, command->notes.number, 4 + (size_t)wait_count, 0))
        return;
    record_number(&record, command->type);
    record_reference(&record, queue);
    record_number(&record, (command->follows_all ? JOURNAL_FOLLOWS_ALL : 0) |
                               (command->is_barrier ? JOURNAL_IS_BARRIER : 0));
    record_reference(&record, history()->last_wait);
    for (cl_uint i = 0; i < wait_count; i++)
        record_reference(&record, wait_list[i]->notes.number);
    record_end(&record);
}

static void record_user_event(cl_event event) {
    struct record record;
    if (!record_begin(&record, JOURNAL_USER_EVENT, event->notes.number, 1, 0))
        return;
    record_reference(&record, history()->last_wait);
    record_end(&record);
}

static void record_performed(cl_event command, uint64_t start) {
    record_time(command->notes.number, start);
}

/* Waits */

static void record_wait(uint64_t awaited) {
    struct thread_history *own = history();
    uint64_t before = own->last_wait;
    own->last_wait = journal_new_number();
    own->wait_start = time_now();
    struct record record;
    if (!record_begin(&record, JOURNAL_WAIT, own->last_wait, 2, 0))
        return;
    record_reference(&record, before);
    record_reference(&record, awaited);
    record_end(&record);
}

static void begin_wait(cl_event event, cl_command_queue queue) {
    record_wait(event ? event->notes.number : queue_number(queue));
}

static void end_wait(cl_event event, cl_command_queue queue) {
    (void)event, (void)queue;
    const struct thread_history *own = history();
    record_time(own->last_wait, own->wait_start);
    if (own->is_first)
        first_threads_wait = own->last_wait;
}

/* What a callback does follows its event, and nothing else that its thread has seen. */
static void begin_callback(struct event_callback *callback) {
    callback->notes.interrupted = own_history;
    own_history = (struct thread_history){.has_begun = true};
    if (callback->status <= CL_COMPLETE)
        record_wait(callback->event->notes.number);
}

static void end_callback(struct event_callback *callback) {
    own_history = callback->notes.interrupted;
}

__attribute__((constructor)) static void start_if_asked(void) {
    static const struct observer recorder = {
        .instrumentation = INSTRUMENT_COUNTS,
        .event_made = number_event,
        .launch_made = record_launch,
        .transfer_made = record_transfer,
        .will_enqueue = record_enqueue,
        .will_set_user_event = record_user_event,
        .will_wait = begin_wait,
        .has_waited = end_wait,
        .has_performed = record_performed,
        .will_call_back = begin_callback,
        .has_called_back = end_callback,
    };
    const char *folder = secure_getenv(JOURNAL_FOLDER_VARIABLE);
    if (!folder || !*folder)
        return;
    journal_set_folder(folder);
    observer_offer(&recorder);
}
