/* Each step has a cell in a buffer, which its command raises from 0 to a known total. A kernel
 * spoils its own cell unless those of the steps that it waits for are complete. */
#include "tests/stress/storm.h"

#include "common/hash.h"

#include <pthread.h>
#include <sched.h>

enum { MOST_WAITS = 4, MOST_GROUPS = 40, BOARD_SIZE = 32, LARGE_FILL = 1 << 18 };

static const char source[] =
    "kernel void step(volatile global int *cells, int own, int4 earlier, int4 totals) {\n"
    "    int4 seen = (int4)(cells[earlier.x], cells[earlier.y], cells[earlier.z],\n"
    "                       cells[earlier.w]);\n"
    "    atomic_add(&cells[own], all(seen == totals) ? 1 : 1 << 16);\n"
    "}";

/* Cell 0 belongs to no step, and stays 0. */
struct step {
    cl_event event;
    cl_int cell;
    cl_uint reservation;
};

struct actor {
    struct storm *storm;
    pthread_t thread;
    uint64_t random;
    cl_kernel kernel;
    cl_command_queue own_queue;
    cl_event gate; /* a user event that it has yet to complete, or NULL */

    /* The step that it is taking. */
    struct step step;
    cl_command_queue queue;
    cl_uint wait_count;
    cl_event waits[MOST_WAITS];
    cl_int4 earlier;
};

struct storm {
    struct storm_plan plan;
    struct fixture cl;
    cl_program program;
    cl_mem buffer;
    cl_int *cells, *totals;
    atomic_int steps_taken, callbacks_set, callbacks_run;
    pthread_mutex_t board_lock;
    struct step board[BOARD_SIZE]; /* recent steps, for any thread to wait for */
    struct actor actors[STORM_THREADS];
};

static cl_uint random_below(struct actor *actor, cl_uint limit) {
    actor->random = hash_word(actor->random, 1);
    return (cl_uint)(actor->random >> 32) % limit;
}

static const cl_event *wait_list(const struct actor *actor) {
    return actor->wait_count ? actor->waits : NULL;
}

static void CL_CALLBACK count_completion(cl_event event, cl_int status, void *storm) {
    (void)event;
    CHECK_EQUAL(status, CL_COMPLETE);
    ((struct storm *)storm)->callbacks_run++;
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *storm) {
    (void)memory;
    ((struct storm *)storm)->callbacks_run++;
}

/* A thread does this before it waits, so that no two can wait for each other. */
static void open_gate(struct actor *actor) {
    if (!actor->gate)
        return;
    SUCCEEDS(clSetUserEventStatus(actor->gate, CL_COMPLETE));
    SUCCEEDS(clReleaseEvent(actor->gate));
    actor->gate = NULL;
}

/* The kinds of step. Each sets the step's event, and returns its cell's total. */

static void choose_pes(struct actor *actor) {
    cl_uint pe_count = actor->storm->plan.pe_count, way = random_below(actor, 6);
    cl_uint pe = random_below(actor, pe_count);
    actor->step.reservation = way == 0 ? 1 : way < 3 ? pe + 1 : 0;
    SUCCEEDS(way == 0 ? clSetKernelPESetMANYCL(actor->kernel, 1, &pe)
                      : clSetKernelPEReservationMANYCL(actor->kernel, actor->step.reservation));
}

static cl_int launch_kernel(struct actor *actor) {
    const struct storm *storm = actor->storm;
    choose_pes(actor);
    size_t groups = 1 + random_below(actor, MOST_GROUPS);
    if (storm->plan.fills_array && random_below(actor, 50) == 0)
        groups += actor->step.reservation;
    cl_int4 totals;
    for (int i = 0; i < MOST_WAITS; i++)
        totals.s[i] = storm->totals[actor->earlier.s[i]];
    set_buffer(actor->kernel, 0, storm->buffer);
    set_int(actor->kernel, 1, actor->step.cell);
    SUCCEEDS(clSetKernelArg(actor->kernel, 2, sizeof actor->earlier, &actor->earlier));
    SUCCEEDS(clSetKernelArg(actor->kernel, 3, sizeof totals, &totals));
    SUCCEEDS(clEnqueueNDRangeKernel(actor->queue, actor->kernel, 1, NULL, &groups, &(size_t){1},
                                    actor->wait_count, wait_list(actor), &actor->step.event));
    return (cl_int)groups;
}

static cl_int launch_new_kernel(struct actor *actor) {
    SUCCEEDS(clReleaseKernel(actor->kernel));
    actor->kernel = random_below(actor, 8) ? only_kernel(actor->storm->program)
                                           : build_kernel(actor->storm->cl.context, source, "");
    return launch_kernel(actor);
}

static cl_int launch_in_new_queue(struct actor *actor) {
    SUCCEEDS(clReleaseCommandQueue(actor->own_queue));
    actor->queue = actor->own_queue =
        make_queue(actor->storm->cl.context, actor->storm->cl.device, 0);
    return launch_kernel(actor);
}

/* It waits for an event that fails, so it must fail too, and not run. */
static cl_int launch_doomed_kernel(struct actor *actor) {
    cl_event doom = make_user_event(actor->storm->cl.context);
    actor->waits[actor->wait_count++] = doom;
    launch_kernel(actor);
    SUCCEEDS(clSetUserEventStatus(doom, -1));
    open_gate(actor);
    CHECK_EQUAL(clWaitForEvents(1, &actor->step.event),
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    SUCCEEDS(clReleaseEvent(actor->step.event));
    actor->step.event = NULL;
    return 0;
}

/* Through a buffer that is released while its commands wait. */
static cl_int fill_and_copy(struct actor *actor) {
    struct storm *storm = actor->storm;
    const cl_int total = 7;
    size_t size = random_below(actor, 8) ? sizeof total : LARGE_FILL;
    cl_mem spare = make_buffer(storm->cl.context, size, NULL);
    storm->callbacks_set++;
    SUCCEEDS(clSetMemObjectDestructorCallback(spare, count_destruction, storm));
    cl_event fill;
    SUCCEEDS(clEnqueueFillBuffer(actor->queue, spare, &total, sizeof total, 0, size,
                                 actor->wait_count, wait_list(actor), &fill));
    SUCCEEDS(clEnqueueCopyBuffer(actor->queue, spare, storm->buffer, size - sizeof total,
                                 actor->step.cell * sizeof total, sizeof total, 1, &fill,
                                 &actor->step.event));
    SUCCEEDS(clReleaseEvent(fill));
    SUCCEEDS(clReleaseMemObject(spare));
    return total;
}

static cl_int map_and_write(struct actor *actor) {
    open_gate(actor);
    cl_mem buffer = actor->storm->buffer;
    cl_int *cell = clEnqueueMapBuffer(actor->queue, buffer, CL_TRUE, CL_MAP_WRITE,
                                      actor->step.cell * sizeof *cell, sizeof *cell,
                                      actor->wait_count, wait_list(actor), NULL, NULL);
    CHECK(cell);
    *cell = 3;
    SUCCEEDS(clEnqueueUnmapMemObject(actor->queue, buffer, cell, 0, NULL, &actor->step.event));
    return 3;
}

static cl_int mark(struct actor *actor) {
    SUCCEEDS((random_below(actor, 2) ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList)(
        actor->queue, actor->wait_count, wait_list(actor), &actor->step.event));
    return 0;
}

static cl_int close_gate(struct actor *actor) {
    open_gate(actor);
    actor->step.event = actor->gate = make_user_event(actor->storm->cl.context);
    SUCCEEDS(clRetainEvent(actor->gate));
    return 0;
}

static cl_int (*const step_kinds[])(struct actor *actor) = {
    launch_kernel,
    launch_kernel,
    launch_kernel,
    launch_kernel,
    launch_kernel,
    launch_new_kernel,
    launch_in_new_queue,
    launch_doomed_kernel,
    fill_and_copy,
    map_and_write,
    mark,
    close_gate,
};

/* A thread's life */

/* Leaves room in the list for one more. */
static void choose_waits(struct actor *actor) {
    struct storm *storm = actor->storm;
    actor->wait_count = 0;
    actor->earlier = (cl_int4){{0}};
    pthread_mutex_lock(&storm->board_lock);
    for (cl_uint tries = random_below(actor, MOST_WAITS); tries > 0; tries--) {
        const struct step *step = &storm->board[random_below(actor, BOARD_SIZE)];
        if (!step->event)
            continue;
        SUCCEEDS(clRetainEvent(step->event));
        actor->earlier.s[actor->wait_count] = step->cell;
        actor->waits[actor->wait_count++] = step->event;
    }
    pthread_mutex_unlock(&storm->board_lock);
}

static void await_step(struct actor *actor) {
    const struct step *step = &actor->step;
    open_gate(actor);
    SUCCEEDS(clWaitForEvents(1, &step->event));
    CHECK_EQUAL(actor->storm->cells[step->cell], actor->storm->totals[step->cell]);
    cl_uint pe_count;
    SUCCEEDS(clGetEventPEsMANYCL(step->event, 0, NULL, &pe_count));
    CHECK(step->reservation == 0 || pe_count == step->reservation);
}

static void follow_up(struct actor *actor) {
    struct storm *storm = actor->storm;
    switch (random_below(actor, 16)) {
    case 0:
        open_gate(actor);
        SUCCEEDS(clFinish(actor->queue));
        break;
    case 1: await_step(actor); break;
    default: break;
    }
    pthread_mutex_lock(&storm->board_lock);
    struct step *place = &storm->board[random_below(actor, BOARD_SIZE)], old = *place;
    *place = actor->step;
    pthread_mutex_unlock(&storm->board_lock);
    if (old.event)
        SUCCEEDS(clReleaseEvent(old.event));
}

static void take_step(struct actor *actor) {
    struct storm *storm = actor->storm;
    const cl_command_queue queues[] = {storm->cl.queue, storm->cl.unordered, storm->cl.unordered,
                                       actor->own_queue, actor->own_queue};
    actor->queue = queues[random_below(actor, COUNT_OF(queues))];
    actor->step = (struct step){.cell = ++storm->steps_taken};
    choose_waits(actor);
    storm->totals[actor->step.cell] = step_kinds[random_below(actor, COUNT_OF(step_kinds))](actor);
    for (cl_uint i = 0; i < actor->wait_count; i++)
        SUCCEEDS(clReleaseEvent(actor->waits[i]));
    if (!actor->step.event)
        return;
    /* Private queues come and go, so the end of the storm waits for their commands here. */
    storm->callbacks_set++;
    SUCCEEDS(clSetEventCallback(actor->step.event, CL_COMPLETE, count_completion, storm));
    follow_up(actor);
}

static void *act(void *argument) {
    struct actor *actor = argument;
    const struct storm *storm = actor->storm;
    actor->kernel = only_kernel(storm->program);
    actor->own_queue = make_queue(storm->cl.context, storm->cl.device, 0);
    for (cl_uint i = 0; i < storm->plan.step_count; i++)
        take_step(actor);
    open_gate(actor);
    SUCCEEDS(clReleaseCommandQueue(actor->own_queue));
    SUCCEEDS(clReleaseKernel(actor->kernel));
    return NULL;
}

/* The last storm's context lives until its last callback has returned. Were anything to keep it for
 * ever, the test would run into its timeout. */
static void resize_device(cl_uint pe_count) {
    cl_int status;
    while ((status = clSetDevicePECountMANYCL(first_device(), pe_count)) == CL_INVALID_OPERATION)
        sched_yield();
    SUCCEEDS(status);
}

struct storm *storm_start(struct storm_plan plan) {
    size_t cell_count = 1 + (size_t)STORM_THREADS * plan.step_count;
    struct storm *storm = calloc(1, sizeof *storm);
    CHECK(storm);
    storm->plan = plan;
    resize_device(plan.pe_count);
    storm->cl = open_fixture_on(first_device());
    storm->program = make_program(storm->cl.context, source);
    SUCCEEDS(clBuildProgram(storm->program, 0, NULL, "", NULL, NULL));
    storm->cells = calloc(cell_count, sizeof(cl_int));
    storm->totals = calloc(cell_count, sizeof(cl_int));
    CHECK(storm->cells && storm->totals && pthread_mutex_init(&storm->board_lock, NULL) == 0);
    storm->buffer = make_buffer(storm->cl.context, cell_count * sizeof(cl_int), storm->cells);
    for (int i = 0; i < STORM_THREADS; i++) {
        struct actor *actor = &storm->actors[i];
        *actor = (struct actor){.storm = storm, .random = hash_word(plan.seed, i + 1)};
        CHECK_EQUAL(pthread_create(&actor->thread, NULL, act, actor), 0);
    }
    return storm;
}

cl_uint storm_progress(const struct storm *storm) {
    return storm->steps_taken;
}

void storm_visit(struct storm *storm) {
    SUCCEEDS(clFinish(storm->cl.queue));
    SUCCEEDS(clFinish(storm->cl.unordered));
    CHECK(QUERY(cl_uint, clGetMemObjectInfo, storm->buffer, CL_MEM_MAP_COUNT) <=
          storm_progress(storm));
    cl_int cells[2] = {0};
    cl_mem buffer = make_buffer(storm->cl.context, sizeof cells, cells);
    cl_kernel kernel = only_kernel(storm->program);
    set_buffer(kernel, 0, buffer);
    set_int(kernel, 1, 1);
    for (cl_uint i = 2; i < 4; i++)
        SUCCEEDS(clSetKernelArg(kernel, i, sizeof(cl_int4), &(cl_int4){{0}}));
    complete(launch_groups(storm->cl.queue, kernel, MOST_GROUPS));
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, storm->plan.pe_count));
    complete(launch_groups(storm->cl.unordered, kernel, MOST_GROUPS));
    CHECK_EQUAL(cells[1], 2 * MOST_GROUPS);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
}

void storm_finish(struct storm *storm) {
    for (int i = 0; i < STORM_THREADS; i++)
        CHECK_EQUAL(pthread_join(storm->actors[i].thread, NULL), 0);
    await_count(&storm->callbacks_run, storm->callbacks_set);
    for (cl_int cell = 0; cell <= storm->steps_taken; cell++)
        CHECK_EQUAL(storm->cells[cell], storm->totals[cell]);
    for (int i = 0; i < BOARD_SIZE; i++)
        if (storm->board[i].event)
            SUCCEEDS(clReleaseEvent(storm->board[i].event));
    SUCCEEDS(clReleaseMemObject(storm->buffer));
    SUCCEEDS(clReleaseProgram(storm->program));
    close_fixture(&storm->cl);
    CHECK_EQUAL(storm->callbacks_run, storm->callbacks_set);
    pthread_mutex_destroy(&storm->board_lock);
    free(storm->cells);
    free(storm->totals);
    free(storm);
}
