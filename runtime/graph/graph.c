/* A command is ready when `unmet_count` reaches 0. That counts its wait list, the barrier before
 * it, and, if it follows all earlier commands, not yet being the oldest in its queue. So adding a
 * command costs the same however many are queued.
 *
 * Ready commands go on a list that graph_unlock drains, so long chains do not recurse. */
#include "runtime/graph/graph.h"

#include "common/fork.h"
#include "coreemu/host/cores.h"

/* How many small host commands, such as copies, a thread performs as it unlocks the graph, before
 * it leaves the rest to a worker. */
enum { HOST_COMMAND_LIMIT = 16 };

enum { HOST_LEAD = 5 * MICROSECOND };

static cl_event queued_at(const struct link *link) {
    return CONTAINER_OF(link, struct _cl_event, in_queue);
}

static cl_event pop_command(struct link *list) {
    struct link *link = list_pop(list);
    return link ? CONTAINER_OF(link, struct _cl_event, task.link) : NULL;
}

static void stamp(cl_event command, enum event_time which) {
    if (command->is_profiled)
        command->times[which] = time_now();
}

/* Statuses and callbacks */

/* Moves the callback to `due` if `status` sets it off. */
static void collect_callback(struct event_callback *callback, cl_int status, struct link *due) {
    if (status > callback->status)
        return;
    if (status < 0)
        callback->status = status;
    retain(callback->event);
    list_remove(&callback->task.link);
    list_insert(due, &callback->task.link);
}

static void collect_callbacks(cl_event event, cl_int status, struct link *due) {
    for (struct link *link = event->callbacks.next; link != &event->callbacks;) {
        struct event_callback *callback = CONTAINER_OF(link, struct event_callback, task.link);
        link = link->next;
        collect_callback(callback, status, due);
    }
}

static void deliver(struct link *due, void (*call_back)(struct task *task)) {
    for (struct link *link; (link = list_pop(due));)
        call_back(CONTAINER_OF(link, struct task, link));
}

static void set_status(cl_event event, cl_int status) {
    if (status > CL_COMPLETE) {
        atomic_store_explicit(&event->status, status, memory_order_release);
    } else {
        atomic_store(&event->status, status);
        if (atomic_load(&event->has_sleeper))
            cores_wake_host(&event->status);
    }
    struct link due = EMPTY_LIST(due);
    collect_callbacks(event, status, &due);
    deliver(&due, workers_post_callback);
}

/* Also advances a composite command, whose status is that of the part that has got furthest. */
static void advance(cl_event command, cl_int status) {
    cl_event parent = command->parent;
    if (parent && parent->status == CL_QUEUED)
        parent->times[TIME_SUBMITTED] = command->times[TIME_SUBMITTED];
    if (parent && parent->status > status)
        set_status(parent, status);
    set_status(command, status);
}

void graph_mark_running(cl_event command) {
    advance(command, CL_RUNNING);
}

void graph_add_callback(struct event_callback *callback) {
    struct link due = EMPTY_LIST(due);
    graph_lock();
    list_insert(&callback->event->callbacks, &callback->task.link);
    collect_callback(callback, callback->event->status, &due);
    graph_unlock();
    deliver(&due, workers_call_back);
}

/* Queues */

static void depend(cl_event command, cl_event earlier, bool passes_failure) {
    if (earlier->status > CL_COMPLETE) {
        struct dependency *dependency = &command->dependencies[command->unmet_count++];
        *dependency = (struct dependency){.waiter = command, .passes_failure = passes_failure};
        list_insert(&earlier->dependents, &dependency->link);
        return;
    }
    if (earlier->status < 0 && passes_failure)
        command->outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    NOTIFY(follows, command, earlier);
}

/* A busy queue's inbox is open. It lets the application add commands that only follow the others
 * without taking the lock from the PE that is working through them. */
static struct _cl_event empty_inbox_mark;

static void join_queue(cl_event command) {
    cl_command_queue queue = command->queue;
    NOTIFY(joins_queue, command);
    if (queue->barrier && !command->follows_all)
        depend(command, queue->barrier, false);
    if (list_is_empty(&queue->unfinished)) {
        list_insert(&graph.busy_queues, &queue->busy);
        atomic_store_explicit(&queue->inbox, &empty_inbox_mark, memory_order_relaxed);
    } else {
        command->unmet_count += command->follows_all;
        atomic_store_explicit(&queued_at(queue->unfinished.previous)->has_successor, true,
                              memory_order_relaxed);
    }
    command->sequence = queue->command_count++;
    list_insert(&queue->unfinished, &command->in_queue);
    if (command->is_barrier)
        queue->barrier = command;
    if (command->unmet_count == 0)
        list_insert(&graph.ready, &command->task.link);
}

/* Needs no lock. False if the inbox is closed. */
static bool leave_in_inbox(cl_event command) {
    cl_event latest = atomic_load_explicit(&command->queue->inbox, memory_order_relaxed);
    do
        command->next_in_inbox = latest;
    while (latest && !atomic_compare_exchange_weak(&command->queue->inbox, &latest, command));
    return latest != NULL;
}

static void empty_inbox(cl_command_queue queue) {
    if (list_is_empty(&queue->unfinished) || queue->inbox == &empty_inbox_mark)
        return;
    cl_event latest = atomic_exchange(&queue->inbox, &empty_inbox_mark), oldest = NULL;
    while (latest != &empty_inbox_mark) {
        cl_event earlier = latest->next_in_inbox;
        latest->next_in_inbox = oldest;
        oldest = latest;
        latest = earlier;
    }
    for (; oldest; oldest = oldest->next_in_inbox)
        join_queue(oldest);
}

static void close_or_empty_inbox(cl_command_queue queue) {
    cl_event expected = &empty_inbox_mark;
    if (!atomic_compare_exchange_strong(&queue->inbox, &expected, NULL))
        empty_inbox(queue);
}

/* Ending */

static void meet_dependency(cl_event command) {
    if (--command->unmet_count == 0)
        list_insert(&graph.ready, &command->task.link);
}

static void free_dependents(cl_event event, cl_int status) {
    for (struct link *link; (link = list_pop(&event->dependents));) {
        struct dependency *dependency = CONTAINER_OF(link, struct dependency, link);
        if (status < 0 && dependency->passes_failure && dependency->waiter->outcome == CL_SUCCESS)
            dependency->waiter->outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        NOTIFY(follows, dependency->waiter, event);
        meet_dependency(dependency->waiter);
    }
}

static void leave_queue(cl_event command) {
    cl_command_queue queue = command->queue;
    bool was_oldest = queue->unfinished.next == &command->in_queue;
    if (was_oldest && queue->unfinished.previous == &command->in_queue)
        close_or_empty_inbox(queue);
    list_remove(&command->in_queue);
    if (queue->barrier == command)
        queue->barrier = NULL;
    if (list_is_empty(&queue->unfinished))
        list_remove(&queue->busy);
    else if (was_oldest && queued_at(queue->unfinished.next)->follows_all)
        meet_dependency(queued_at(queue->unfinished.next));
}

static void report_to_parent(cl_event part, cl_int status) {
    cl_ulong *times = part->parent->times;
    if (!times[TIME_STARTED] || part->times[TIME_STARTED] < times[TIME_STARTED])
        times[TIME_STARTED] = part->times[TIME_STARTED];
    times[TIME_ENDED] = larger_of(times[TIME_ENDED], part->times[TIME_ENDED]);
    if (part->parent->outcome == CL_SUCCESS)
        part->parent->outcome = status;
}

void graph_finish(cl_event command, cl_int status) {
    if (command->parent)
        report_to_parent(command, status);
    NOTIFY(finishes, command);
    free_dependents(command, status);
    leave_queue(command);
    set_status(command, status);
    release(command);
}

bool graph_end_user_event(cl_event event, cl_int status) {
    if (event->status > CL_COMPLETE)
        NOTIFY(will_set_user_event, event);
    struct link due = EMPTY_LIST(due);
    graph_lock();
    bool was_open = event->status > CL_COMPLETE;
    if (was_open) {
        NOTIFY(finishes, event);
        collect_callbacks(event, status, &due);
        free_dependents(event, status);
        set_status(event, status);
    }
    graph_unlock();
    deliver(&due, workers_call_back);
    return was_open;
}

void graph_release_held(cl_event command) {
    for (unsigned i = 0; i < command->held_count; i++)
        release(command->held[i]);
}

/* In the child of a fork, no thread is left to finish them. No callback is run. */
static void fail_everything(void) {
    for (struct link *busy; (busy = list_pop(&graph.busy_queues));) {
        cl_command_queue queue = CONTAINER_OF(busy, struct _cl_command_queue, busy);
        empty_inbox(queue);
        queue->inbox = queue->barrier = NULL;
        for (struct link *link; (link = list_pop(&queue->unfinished));) {
            queued_at(link)->status = CL_OUT_OF_RESOURCES;
            queued_at(link)->unmet_count = SIZE_MAX; /* a user event may still name it */
        }
    }
}

GUARD_AGAINST_FORK(graph.lock, RANK_GRAPH, fail_everything)

/* Starting */

static void start(cl_event command, struct link *host_commands) {
    NOTIFY(starts, command);
    if (command->outcome == CL_SUCCESS && command->status != CL_QUEUED) {
        graph_finish(command, CL_COMPLETE); /* a composite, whose parts did the work */
        return;
    }
    if (command->outcome == CL_SUCCESS) {
        stamp(command, TIME_SUBMITTED);
        advance(command, CL_SUBMITTED);
        if (command->submit) {
            command->submit(command);
            return;
        }
        graph_mark_running(command);
    }
    if (command->perform || command->held_count > 0) {
        list_insert(host_commands, &command->task.link);
    } else {
        command->times[TIME_STARTED] = command->times[TIME_ENDED] = command->times[TIME_SUBMITTED];
        graph_finish(command, command->outcome);
    }
}

/* Takes the lock, and leaves it held. */
static void perform_and_finish(cl_event command) {
    stamp(command, TIME_STARTED);
    if (command->perform && command->outcome == CL_SUCCESS) {
        uint64_t start_time = observers.count ? time_now() : 0;
        command->perform(command);
        NOTIFY(has_performed, command, start_time);
    }
    stamp(command, TIME_ENDED);
    graph_release_held(command);
    graph_lock();
    graph_finish(command, command->outcome);
}

static void perform_as_task(struct task *task) {
    perform_and_finish(CONTAINER_OF(task, struct _cl_event, task));
    graph_unlock();
}

/* The next host command for this thread. Those that it should not do go to the workers. */
static cl_event next_host_command(struct link *host_commands, cl_event own, bool has_time) {
    for (cl_event command; (command = pop_command(host_commands));) {
        command->task.run = perform_as_task;
        if (command == own || (has_time && !command->is_slow) ||
            !workers_post_transfer(&command->task))
            return command;
    }
    return NULL;
}

static void unlock_performing(cl_event own) {
    struct link host_commands = EMPTY_LIST(host_commands);
    for (unsigned done = 0;; done++) {
        for (cl_event command; (command = pop_command(&graph.ready));)
            start(command, &host_commands);
        lock_release(&graph.lock);
        cl_event host_command = next_host_command(&host_commands, own, done < HOST_COMMAND_LIMIT);
        if (!host_command)
            return;
        perform_and_finish(host_command);
    }
}

void graph_lock(void) {
    lock_acquire(&graph.lock);
}

void graph_unlock(void) {
    unlock_performing(NULL);
}

/* Adding */

void graph_add(cl_event command, cl_uint wait_count, const cl_event *wait_list, bool will_wait) {
    NOTIFY(will_enqueue, command, wait_count, wait_list);
    stamp(command, TIME_QUEUED);
    bool only_follows = wait_count == 0 && command->follows_all && !command->is_barrier;
    if (only_follows && !observers.watch_queues && leave_in_inbox(command))
        return;
    graph_lock();
    empty_inbox(command->queue);
    for (cl_uint i = 0; i < wait_count; i++)
        depend(command, wait_list[i], true);
    join_queue(command);
    unlock_performing(will_wait ? command : NULL);
}

void graph_add_all(size_t count, const struct addition *additions) {
    for (const struct addition *next = additions; next < additions + count; next++)
        NOTIFY(will_enqueue, next->command, next->wait_count, next->wait_list);
    graph_lock();
    for (size_t i = 0; i < count; i++)
        empty_inbox(additions[i].command->queue);
    for (const struct addition *next = additions; next < additions + count; next++) {
        stamp(next->command, TIME_QUEUED);
        for (cl_uint i = 0; i < next->wait_count; i++)
            depend(next->command, next->wait_list[i], true);
        join_queue(next->command);
    }
    graph_unlock();
}

/* Waiting */

static cl_int await_end(cl_event event) {
    cl_int status;
    while ((status = atomic_load(&event->status)) > CL_COMPLETE) {
        if (cores_spin_as_host(&event->status, status))
            continue;
        atomic_store(&event->has_sleeper, true);
        do
            cores_sleep_as_host(&event->status, status);
        while ((status = atomic_load(&event->status)) > CL_COMPLETE);
    }
    return status;
}

static cl_int wait_for_event(cl_event event) {
    if (!event->queue || event->status <= CL_COMPLETE)
        return await_end(event);
    event->queue->waiter_count++;
    cl_int status = await_end(event);
    event->queue->waiter_count--;
    return status;
}

void graph_let_host_lead(cl_event command) {
    if (command->has_successor || reference_count(command) > 1)
        return;
    uint64_t deadline = time_now() + HOST_LEAD;
    while (command->queue->waiter_count == 0 && time_now() < deadline)
        thread_relax();
}

/* An unfinished one among the queue's first `count` commands: if possible the latest. */
static cl_event find_unfinished(cl_command_queue queue, uint64_t count) {
    if (list_is_empty(&queue->unfinished))
        return NULL;
    cl_event oldest = queued_at(queue->unfinished.next);
    cl_event latest = queued_at(queue->unfinished.previous);
    return latest->sequence < count ? latest : oldest->sequence < count ? oldest : NULL;
}

static void wait_for_queue(cl_command_queue queue) {
    graph_lock();
    empty_inbox(queue);
    uint64_t count = queue->command_count;
    for (cl_event command; (command = retain(find_unfinished(queue, count)));) {
        bool ends_the_wait = command->follows_all && command->sequence + 1 == count;
        graph_unlock();
        wait_for_event(command);
        release(command);
        if (ends_the_wait)
            return;
        graph_lock();
    }
    graph_unlock();
}

cl_int graph_wait(cl_event event) {
    NOTIFY(will_wait, event, NULL);
    cl_int status = wait_for_event(event);
    NOTIFY(has_waited, event, NULL);
    return status;
}

void graph_wait_for_queue(cl_command_queue queue) {
    NOTIFY(will_wait, NULL, queue);
    wait_for_queue(queue);
    NOTIFY(has_waited, NULL, queue);
}
