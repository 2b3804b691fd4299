/* Events, callbacks and the order of commands. */
#include "tests/support/fixture.h"

#include <pthread.h>
#include <unistd.h>

static struct fixture cl;
static atomic_int run_count, callback_count, latch;

static void CL_CALLBACK count_run(void *arguments) {
    (void)arguments;
    run_count++;
}

/* A command that counts in `run_count`. `after` may be NULL. */
static cl_event enqueue_work(cl_command_queue queue, cl_event after) {
    cl_event event;
    SUCCEEDS(clEnqueueNativeKernel(queue, count_run, NULL, 0, 0, NULL, NULL, after != NULL,
                                   after ? &after : NULL, &event));
    return event;
}

static cl_event begin_with_gate(void) {
    run_count = callback_count = latch = 0;
    return make_user_event(cl.context);
}

static void open_gate(cl_event gate) {
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clReleaseEvent(gate));
}

static void only_barriers_hold_up_an_unordered_queue(void) {
    cl_event gate = begin_with_gate(), marker;
    cl_event held = enqueue_work(cl.unordered, gate);
    SUCCEEDS(clEnqueueMarker(cl.unordered, &marker));
    complete(enqueue_work(cl.unordered, NULL));
    SUCCEEDS(clEnqueueBarrier(cl.unordered));
    cl_event behind = enqueue_work(cl.unordered, NULL);
    complete(enqueue_work(cl.queue, NULL));
    CHECK(status_of(marker) == CL_QUEUED && status_of(behind) == CL_QUEUED && run_count == 2);
    open_gate(gate);
    complete(behind);
    CHECK(status_of(held) == CL_COMPLETE && status_of(marker) == CL_COMPLETE);
    complete(held);
    complete(marker);
}

static void CL_CALLBACK note_and_release(cl_event event, cl_int status, void *seen) {
    *(cl_int *)seen = status;
    SUCCEEDS(clReleaseEvent(event));
    callback_count++;
}

static void errors_pass_down_wait_lists(void) {
    const cl_int failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    cl_int seen = 0;
    cl_event gate = begin_with_gate(), first = enqueue_work(cl.queue, gate);
    cl_event second = enqueue_work(cl.unordered, first);
    SUCCEEDS(clSetEventCallback(first, CL_COMPLETE, note_and_release, &seen));
    SUCCEEDS(clSetUserEventStatus(gate, -5));
    REFUSES(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
    REFUSES(failure, clWaitForEvents(1, &second));
    await_count(&callback_count, 1);
    CHECK(seen == failure && status_of(second) == failure && run_count == 0);

    cl_mem buffer = make_buffer(cl.context, 1, NULL);
    REFUSES(failure, clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, 1, "x", 1, &gate, NULL));
    complete(enqueue_work(cl.queue, NULL));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseEvent(second));
    SUCCEEDS(clReleaseEvent(gate));
}

static void an_abandoned_user_event_fails_its_waiters(void) {
    cl_event gate = begin_with_gate(), work = enqueue_work(cl.queue, gate);
    SUCCEEDS(clReleaseEvent(gate));
    SUCCEEDS(clFinish(cl.queue));
    CHECK(status_of(work) < 0 && run_count == 0);
    SUCCEEDS(clReleaseEvent(work));
}

static void CL_CALLBACK expect_turn(cl_event event, cl_int status, void *unused) {
    (void)event, (void)unused;
    CHECK_EQUAL(status, CL_SUBMITTED - callback_count);
    callback_count++;
}

static void callbacks_come_in_the_order_of_statuses(void) {
    cl_event gate = begin_with_gate(), work = enqueue_work(cl.queue, gate);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        SUCCEEDS(clSetEventCallback(work, status, expect_turn, NULL));
    REFUSES(CL_INVALID_VALUE, clSetEventCallback(work, CL_QUEUED, expect_turn, NULL));
    open_gate(gate);
    await_count(&callback_count, 3);
    cl_int seen = 1;
    SUCCEEDS(clSetEventCallback(work, CL_COMPLETE, note_and_release, &seen));
    await_count(&callback_count, 4);
    CHECK_EQUAL(seen, CL_COMPLETE);
}

static void CL_CALLBACK use_queue_and_block(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    complete(enqueue_work(cl.queue, NULL));
    callback_count++;
    await_count(&latch, 1);
    callback_count++;
}

/* The device has a single PE. */
static void a_blocking_callback_stalls_no_pe(void) {
    cl_event gate = begin_with_gate(), work = enqueue_work(cl.queue, gate);
    SUCCEEDS(clSetEventCallback(work, CL_COMPLETE, use_queue_and_block, NULL));
    open_gate(gate);
    await_count(&callback_count, 1);
    complete(enqueue_work(cl.queue, work));
    latch = 1;
    await_count(&callback_count, 2);
    complete(work);
}

static void *open_gate_later(void *gate) {
    usleep(5000);
    latch = 1;
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

static void waiting_blocks_on_a_user_event(void) {
    cl_event gate = begin_with_gate();
    pthread_t thread;
    CHECK_EQUAL(pthread_create(&thread, NULL, open_gate_later, gate), 0);
    complete(gate);
    CHECK_EQUAL(latch, 1);
    pthread_join(thread, NULL);
}

/* Recursion would overflow the stack, and a search of the queue at each step would time out. */
static void long_chains_and_many_barriers_are_cheap(void) {
    enum { LENGTH = 100000 };
    cl_event gate = begin_with_gate(), previous = enqueue_work(cl.unordered, gate);
    for (int i = 0; i < LENGTH; i++) {
        cl_event next;
        SUCCEEDS(clEnqueueMarkerWithWaitList(cl.unordered, 1, &previous, &next));
        SUCCEEDS(clEnqueueBarrierWithWaitList(cl.unordered, 0, NULL, NULL));
        SUCCEEDS(clReleaseEvent(previous));
        previous = next;
    }
    open_gate(gate);
    complete(previous);
}

static void CL_CALLBACK set_next(cl_event event, cl_int status, void *next) {
    (void)event;
    SUCCEEDS(clSetUserEventStatus(next, status));
    SUCCEEDS(clReleaseEvent(next));
}

static void chains_of_callbacks_do_not_nest(void) {
    cl_event gate = begin_with_gate(), last = gate;
    for (int i = 0; i < 50000; i++) {
        cl_event next = make_user_event(cl.context);
        SUCCEEDS(clSetEventCallback(last, CL_COMPLETE, set_next, next));
        last = next;
    }
    SUCCEEDS(clRetainEvent(last));
    open_gate(gate);
    complete(last);
}

static cl_int get_time(cl_event event, cl_profiling_info which, cl_ulong *time) {
    return clGetEventProfilingInfo(event, which, sizeof *time, time, NULL);
}

static void timestamps_rise(void) {
    cl_event gate = begin_with_gate(), events[2] = {enqueue_work(cl.queue, gate)};
    cl_ulong time = 0, end_of_first = 0;
    SUCCEEDS(clEnqueueMarker(cl.queue, &events[1]));
    REFUSES(CL_PROFILING_INFO_NOT_AVAILABLE, get_time(events[0], CL_PROFILING_COMMAND_END, &time));
    open_gate(gate);
    SUCCEEDS(clFinish(cl.queue));
    for (int i = 0; i < 2; i++) {
        cl_ulong earlier = 1;
        for (cl_uint which = CL_PROFILING_COMMAND_QUEUED; which <= CL_PROFILING_COMMAND_END;
             which++) {
            SUCCEEDS(get_time(events[i], which, &time));
            CHECK(time >= earlier &&
                  (which == CL_PROFILING_COMMAND_QUEUED || time >= end_of_first));
            earlier = time;
        }
        end_of_first = time;
        complete(events[i]);
    }
}

static void bad_wait_lists_are_refused(void) {
    struct fixture other = open_fixture(0);
    cl_event events[] = {make_user_event(cl.context), make_user_event(other.context)};
    REFUSES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(cl.queue, 1, NULL, NULL));
    REFUSES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(cl.queue, 0, events, NULL));
    REFUSES(CL_INVALID_CONTEXT, clEnqueueMarkerWithWaitList(cl.queue, 2, events, NULL));
    REFUSES(CL_INVALID_CONTEXT, clWaitForEvents(2, events));
    REFUSES(CL_INVALID_VALUE, clSetUserEventStatus(events[0], CL_RUNNING));
    open_gate(events[0]);
    open_gate(events[1]);
    close_fixture(&other);
}

int main(void) {
    cl = open_fixture(1);
    only_barriers_hold_up_an_unordered_queue();
    errors_pass_down_wait_lists();
    an_abandoned_user_event_fails_its_waiters();
    callbacks_come_in_the_order_of_statuses();
    a_blocking_callback_stalls_no_pe();
    waiting_blocks_on_a_user_event();
    long_chains_and_many_barriers_are_cheap();
    chains_of_callbacks_do_not_nest();
    timestamps_rise();
    bad_wait_lists_are_refused();
    close_fixture(&cl);
    return 0;
}
