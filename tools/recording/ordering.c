/* Makes commands of a process's events and waits, and spells out all that orders them as
 * dependencies: wait lists, in-order queues, barriers, user events and the host's waits. */
#include "runtime/opencl.h"
#include "tools/recording/process.h"

struct queue {
    unsigned root;
    size_t pes;
    /* The commands that no later one is known to follow. */
    struct subject **frontier;
    size_t frontier_count, frontier_capacity;
    struct subject *barrier;
    const struct subject *followed_wait; /* the host wait that the first of the frontier follows */
};

static const struct {
    cl_command_type type;
    const char *name;
} command_names[] = {
    {CL_COMMAND_READ_BUFFER, "read buffer"},
    {CL_COMMAND_WRITE_BUFFER, "write buffer"},
    {CL_COMMAND_COPY_BUFFER, "copy buffer"},
    {CL_COMMAND_FILL_BUFFER, "fill buffer"},
    {CL_COMMAND_READ_BUFFER_RECT, "read rectangle"},
    {CL_COMMAND_WRITE_BUFFER_RECT, "write rectangle"},
    {CL_COMMAND_COPY_BUFFER_RECT, "copy rectangle"},
    {CL_COMMAND_READ_IMAGE, "read image"},
    {CL_COMMAND_WRITE_IMAGE, "write image"},
    {CL_COMMAND_COPY_IMAGE, "copy image"},
    {CL_COMMAND_FILL_IMAGE, "fill image"},
    {CL_COMMAND_COPY_IMAGE_TO_BUFFER, "copy image to buffer"},
    {CL_COMMAND_COPY_BUFFER_TO_IMAGE, "copy buffer to image"},
    {CL_COMMAND_MAP_BUFFER, "map buffer"},
    {CL_COMMAND_MAP_IMAGE, "map image"},
    {CL_COMMAND_UNMAP_MEM_OBJECT, "unmap"},
    {CL_COMMAND_MIGRATE_MEM_OBJECTS, "migrate"},
    {CL_COMMAND_SVM_MEMCPY, "copy SVM"},
    {CL_COMMAND_SVM_MEMFILL, "fill SVM"},
    {CL_COMMAND_SVM_MAP, "map SVM"},
    {CL_COMMAND_SVM_UNMAP, "unmap SVM"},
    {CL_COMMAND_SVM_MIGRATE_MEM, "migrate SVM"},
    {CL_COMMAND_SVM_FREE, "free SVM"},
    {CL_COMMAND_BARRIER, "barrier"},
};

static const char *command_name(uint64_t type) {
    for (size_t i = 0; i < COUNT_OF(command_names); i++)
        if (command_names[i].type == type)
            return command_names[i].name;
    return "marker";
}

struct queue *read_queue(struct process *process, struct fields fields) {
    struct builder *builder = process->builder;
    struct queue *queue = ARENA_NEW(builder->arena, struct queue);
    queue->root = (unsigned)take_below(process->journal, &fields, MAX_DEVICES);
    size_t length;
    const char *text = take_text(process->journal, &fields, &length);
    size_t number = dictionary_add(&builder->texts, builder->arena, text, length);
    struct recorded_device *device = &builder->devices[queue->root];
    if (device->profile != builder_text(builder, number)) {
        struct profile profile;
        struct profile_error error;
        if (!profile_parse(text, length, "", &profile, &error))
            journal_refuse(process->journal);
        if (profile_pe_count(&profile) > device->pe_count)
            *device =
                (struct recorded_device){builder_text(builder, number), profile_pe_count(&profile)};
    }
    queue->pes = read_pe_set(process, &fields, take_count(process->journal, &fields), queue->root);
    return queue;
}

/* Dependencies */

static void depend(const struct process *process, struct subject *earlier) {
    uint32_t user = (uint32_t)process->builder->command_count + 1;
    if (!earlier || !earlier->order.next || earlier->last_user == user)
        return;
    earlier->last_user = user;
    builder_add_dependency(process->builder, earlier->place);
}

static void depend_on_frontier(const struct process *process, const struct queue *queue) {
    for (size_t i = 0; i < queue->frontier_count; i++)
        depend(process, queue->frontier[i]);
}

void depend_on_queues(const struct process *process) {
    for (size_t i = 0; i < process->subject_count; i++)
        if (process->subjects[i].is_queue)
            depend_on_frontier(process, process->subjects[i].queue);
}

static void extend_frontier(const struct process *process, struct queue *queue,
                            struct subject *command) {
    if (queue->frontier_count == queue->frontier_capacity)
        ARENA_PUSH(process->builder->arena, queue->frontier, queue->frontier_capacity, command);
    queue->frontier[queue->frontier_count++] = command;
}

static void join_queue(const struct process *process, struct queue *queue, struct subject *command,
                       uint64_t order, struct subject *wait) {
    if (order & JOURNAL_FOLLOWS_ALL) {
        depend_on_frontier(process, queue);
        if (wait != queue->followed_wait)
            depend(process, wait);
        queue->frontier_count = 0;
        queue->followed_wait = wait;
    } else {
        depend(process, queue->barrier);
        depend(process, wait);
    }
    extend_frontier(process, queue, command);
    if (order & JOURNAL_IS_BARRIER)
        queue->barrier = command;
}

/* Commands */

static void read_transfer(struct process *process, const struct subject *transfer,
                          struct recorded_command *command) {
    struct fields fields = transfer->work;
    if (!transfer->done) {
        process->unfinished_count++;
        return;
    }
    command->kind = RUN_TRANSFER;
    command->route = take_below(process->journal, &fields, ROUTE_COUNT);
    command->bytes = take_number(process->journal, &fields);
}

static void read_enqueued(struct process *process, struct subject *subject,
                          struct recorded_command *command) {
    struct fields fields = subject->order;
    uint64_t type = take_number(process->journal, &fields);
    const struct subject *queue = take_subject(process, &fields);
    uint64_t order = take_number(process->journal, &fields);
    struct subject *wait = take_subject(process, &fields);
    if (queue->is_queue) { /* or else its record was lost, which a note will say */
        join_queue(process, queue->queue, subject, order, wait);
        command->root = queue->queue->root;
        if (subject->work_kind == JOURNAL_LAUNCH) {
            command->pes = queue->queue->pes;
            read_launch(process, subject, command);
        } else if (subject->work_kind == JOURNAL_TRANSFER) {
            read_transfer(process, subject, command);
        }
    }
    while (has_fields(&fields))
        depend(process, take_subject(process, &fields));
    if (command->kind != RUN_LAUNCH)
        command->name = builder_add_text(process->builder, command_name(type));
}

static void read_wait(const struct process *process, struct subject *subject,
                      struct recorded_command *command) {
    struct fields fields = subject->order;
    depend(process, take_subject(process, &fields));
    struct subject *awaited = take_subject(process, &fields);
    command->kind = RUN_HOST_WAIT;
    command->name = builder_add_text(process->builder, "host wait");
    if (!awaited->is_queue) {
        depend(process, awaited);
        return;
    }
    struct queue *queue = awaited->queue;
    depend_on_frontier(process, queue);
    /* Otherwise each clFinish on an out-of-order queue would list all that it ever had. */
    if (queue->frontier_count > 1) {
        queue->frontier_count = 0;
        extend_frontier(process, queue, subject);
    }
}

static void add_command(struct process *process, struct subject *subject, size_t origin) {
    struct builder *builder = process->builder;
    struct recorded_command command = {.kind = RUN_MARKER};
    if (subject->order_kind == JOURNAL_ENQUEUED) {
        read_enqueued(process, subject, &command);
    } else if (subject->order_kind == JOURNAL_WAIT) {
        read_wait(process, subject, &command);
    } else {
        struct fields fields = subject->order;
        depend(process, take_subject(process, &fields));
        command.name = builder_add_text(builder, "user event");
    }
    if (builder->open_dependencies == 0 && origin != SIZE_MAX)
        builder_add_dependency(builder, origin);
    subject->name = (uint32_t)command.name;
    subject->root = (uint8_t)command.root;
    builder_add_command(builder, &command);
}

void add_commands(struct process *process, size_t origin) {
    /* A user event follows a wait that came after it was made, so all need their places first. */
    size_t place = process->builder->command_count;
    for (size_t i = 1; i < process->subject_count; i++)
        if (process->subjects[i].order.next)
            process->subjects[i].place = (uint32_t)place++;
    for (size_t i = 1; i < process->subject_count; i++)
        if (process->subjects[i].order.next)
            add_command(process, &process->subjects[i], origin);
}
