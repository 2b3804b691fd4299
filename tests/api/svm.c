/* Shared virtual memory. The kernels here are sound, so they also pass in checked mode. */
#include "tests/support/fixture.h"

enum { COUNT = 100, FINE = CL_MEM_SVM_FINE_GRAIN_BUFFER };

static struct fixture cl;

static void *allocate(cl_svm_mem_flags flags, size_t size) {
    void *memory = clSVMAlloc(cl.context, flags, size, 0);
    CHECK(memory);
    return memory;
}

static void run(const char *source, const void *first, const void *second) {
    cl_kernel kernel = build_kernel(cl.context, source, "");
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 0, first));
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 1, second));
    SUCCEEDS(
        clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clReleaseKernel(kernel));
}

static void allocations_are_checked(void) {
    CHECK(!clSVMAlloc(cl.context, 0, 0, 0));
    CHECK(!clSVMAlloc(cl.context, 0, SIZE_MAX, 0));
    CHECK(!clSVMAlloc(cl.context, 0, 4, 3));
    CHECK(!clSVMAlloc(cl.context, CL_MEM_SVM_ATOMICS, 4, 0));
    CHECK(!clSVMAlloc(cl.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0));
    CHECK(!clSVMAlloc(cl.context, CL_MEM_ALLOC_HOST_PTR, 4, 0));
    char *page = clSVMAlloc(cl.context, 0, 16, 4096), *other = allocate(0, 1);
    CHECK(page && (uintptr_t)page % 4096 == 0 && (uintptr_t)other % 128 == 0);

    cl_kernel kernel = build_kernel(cl.context, "kernel void k(global int *p, int n) {}", "");
    set_int(kernel, 1, 0);
    REFUSES(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 0, page + 17));
    REFUSES(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 1, page));
    REFUSES(CL_INVALID_VALUE, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 7, &page));
    REFUSES(CL_INVALID_OPERATION,
            clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool),
                                &(cl_bool){CL_TRUE}));
    SUCCEEDS(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof other, &other));
    clSVMFree(cl.context, page + 1); /* which is no allocation */
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 0, page + 16));
    clSVMFree(cl.context, page);
    REFUSES(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    clSVMFree(cl.context, other);
    SUCCEEDS(clReleaseKernel(kernel));
}

static void commands_work_on_addresses(void) {
    char *bytes = allocate(0, 16), back[16];
    SUCCEEDS(clEnqueueSVMMemFill(cl.queue, bytes, "ab", 2, 16, 0, NULL, NULL));
    SUCCEEDS(clEnqueueSVMMemcpy(cl.queue, CL_FALSE, bytes + 3, "xyz", 3, 0, NULL, NULL));
    SUCCEEDS(clEnqueueSVMMemcpy(cl.queue, CL_FALSE, bytes + 12, bytes + 2, 4, 0, NULL, NULL));
    SUCCEEDS(clEnqueueSVMMigrateMem(cl.queue, 1, (const void *[]){bytes}, NULL, 0, 0, NULL, NULL));
    SUCCEEDS(clEnqueueSVMMap(cl.queue, CL_TRUE, CL_MAP_WRITE, bytes, 16, 0, NULL, NULL));
    bytes[0] = '!';
    SUCCEEDS(clEnqueueSVMUnmap(cl.queue, bytes, 0, NULL, NULL));
    SUCCEEDS(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, back, bytes, 16, 0, NULL, NULL));
    CHECK(memcmp(back, "!baxyzabababaxyz", 16) == 0);
    REFUSES(CL_MEM_COPY_OVERLAP,
            clEnqueueSVMMemcpy(cl.queue, CL_TRUE, bytes, bytes + 3, 4, 0, NULL, NULL));
    REFUSES(CL_INVALID_VALUE,
            clEnqueueSVMMemcpy(cl.queue, CL_TRUE, back, bytes + 1, 16, 0, NULL, NULL));
    REFUSES(CL_INVALID_VALUE, clEnqueueSVMMemcpy(cl.queue, CL_TRUE, NULL, bytes, 1, 0, NULL, NULL));
    REFUSES(CL_INVALID_VALUE, clEnqueueSVMMemFill(cl.queue, bytes + 1, "ab", 2, 2, 0, NULL, NULL));
    REFUSES(CL_INVALID_VALUE,
            clEnqueueSVMMap(cl.queue, CL_TRUE, CL_MAP_READ, back, 1, 0, NULL, NULL));

    cl_mem buffer = make_buffer(cl.context, 8, bytes + 8), plain = make_buffer(cl.context, 8, back);
    CHECK(QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    CHECK(!QUERY(cl_bool, clGetMemObjectInfo, plain, CL_MEM_USES_SVM_POINTER));
    REFUSES_TO_CREATE(CL_INVALID_BUFFER_SIZE,
                      clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, 9, bytes + 8, &last_status));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseMemObject(plain));
    clSVMFree(cl.context, bytes);
}

static void CL_CALLBACK free_and_count(cl_command_queue queue, cl_uint count, void **pointers,
                                       void *total) {
    CHECK(queue == cl.queue);
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(cl.context, pointers[i]);
    *(cl_uint *)total += count;
}

static cl_int map_byte(void *address) {
    return clEnqueueSVMMap(cl.unordered, CL_TRUE, CL_MAP_READ, address, 1, 0, NULL, NULL);
}

static void freeing_waits_its_turn(void) {
    void *first = allocate(0, 4), *second = allocate(0, 4), *list = first;
    cl_event gate = make_user_event(cl.context);
    cl_uint total = 0;
    SUCCEEDS(clEnqueueSVMFree(cl.queue, 1, &list, NULL, NULL, 1, &gate, NULL));
    list = second;
    SUCCEEDS(clEnqueueSVMFree(cl.queue, 1, &list, free_and_count, &total, 0, NULL, NULL));
    SUCCEEDS(map_byte(first));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clFinish(cl.queue));
    CHECK_EQUAL(total, 1);
    REFUSES(CL_INVALID_VALUE, map_byte(first));
    REFUSES(CL_INVALID_VALUE, map_byte(second));
    complete(gate);
}

static void an_argument_may_point_into_the_middle(void) {
    cl_int *values = allocate(FINE, sizeof(cl_int[3 * COUNT + 1]));
    for (int i = 0; i <= 3 * COUNT; i++)
        values[i] = i;
    run("kernel void back(global int *end, global int *out) {\n"
        "    int i = get_global_id(0);\n"
        "    out[i] = 1;\n"
        "    end[i + 1] += end[i - 200] + end[-1 - i * i % 200];\n"
        "    out[i] *= 2;\n"
        "}",
        &values[COUNT + COUNT], &values[COUNT + COUNT + 1]);
    for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(values[2 * COUNT + 1 + i], 2 * (1 + i + 199 - i * i % 200));
    clSVMFree(cl.context, values);
}

struct node {
    struct node *next;
    cl_int value;
};

/* List i has i % 5 nodes, each in an allocation of its own. */
static void kernels_follow_stored_pointers(void) {
    struct node **heads = allocate(FINE, sizeof(struct node *[COUNT]));
    cl_int *sums = allocate(FINE, sizeof(cl_int[COUNT]));
    for (int i = 0; i < COUNT; i++) {
        heads[i] = NULL;
        for (int j = 0; j < i % 5; j++) {
            struct node *node = allocate(FINE, sizeof *node);
            *node = (struct node){heads[i], i};
            heads[i] = node;
        }
    }
    run("struct node { global struct node *next; int value; };\n"
        "struct list { global struct node *head; };\n"
        "kernel void reverse(global void *lists, global int *sums) {\n"
        "    global struct list *list = (global struct list *)lists + get_global_id(0);\n"
        "    global struct node *done = 0, *next;\n"
        "    int sum = 0, place = 0;\n"
        "    for (global struct node *node = list->head; node; done = node, node = next) {\n"
        "        next = node->next;\n"
        "        node->next = done;\n"
        "        sum += node->value;\n"
        "        node->value = ++place;\n"
        "    }\n"
        "    list->head = done;\n"
        "    sums[get_global_id(0)] = sum;\n"
        "}",
        heads, sums);
    for (int i = 0; i < COUNT; i++) {
        int place = i % 5;
        CHECK_EQUAL(sums[i], i * place);
        for (struct node *node = heads[i], *next; node; node = next) {
            CHECK_EQUAL(node->value, place--);
            next = node->next;
            clSVMFree(cl.context, node);
        }
        CHECK_EQUAL(place, 0);
    }
    clSVMFree(cl.context, heads);
    clSVMFree(cl.context, sums);
}

static void a_stored_pointer_may_alias_an_argument(void) {
    cl_int *values = allocate(FINE, sizeof(cl_int[COUNT])),
           **stored = allocate(FINE, sizeof values);
    *stored = values;
    run("kernel void alias(global int *values, global ulong *stored) {\n"
        "    global int *same = (global int *)*stored;\n"
        "    size_t i = get_global_id(0);\n"
        "    values[i] = 1;\n"
        "    for (int j = 0; j < i; j++) { same[i] += 2; values[i] += 1; }\n"
        "}",
        values, stored);
    for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(values[i], 1 + 3 * i);
    clSVMFree(cl.context, values);
    clSVMFree(cl.context, stored);
}

/* Only a few of its pages are touched. */
static void a_stored_pointer_may_reach_past_2_gb(void) {
    size_t far = (size_t)INT32_MAX + 1, size = far + COUNT;
    if (QUERY(cl_ulong, clGetDeviceInfo, cl.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size)
        return;
    char *huge = allocate(FINE, size), **stored = allocate(FINE, sizeof huge);
    *stored = huge;
    run("kernel void far(global ulong *stored, global void *unused) {\n"
        "    ((global char *)*stored)[0x80000000L + get_global_id(0)] = 7;\n"
        "}",
        stored, NULL);
    CHECK(huge[far] == 7 && huge[size - 1] == 7);
    clSVMFree(cl.context, huge);
    clSVMFree(cl.context, stored);
}

static void sweeps_keep_the_order_of_writes_to_it(void) {
    cl_int *last = allocate(FINE, sizeof *last);
    cl_kernel kernel = build_kernel(
        cl.context, "kernel void note(ulong last, int set) { *(global int *)last = set; }", "");
    SUCCEEDS(clSetKernelArg(kernel, 0, sizeof last, &last));
    cl_sweep_arg_manycl swept = {1, sizeof(cl_int), (cl_int[]){1, 2, 3}, NULL};
    REFUSES(CL_INVALID_OPERATION,
            clEnqueueSweepKernelMANYCL(cl.queue, kernel, 1, NULL, &(size_t){1}, NULL, 3, 1, &swept,
                                       CL_SWEEP_TASK_PARALLEL_MANYCL, NULL, 0, NULL, NULL));
    SUCCEEDS(clReleaseKernel(kernel));
    clSVMFree(cl.context, last);
}

static void the_host_and_a_running_kernel_take_turns(void) {
    atomic_int *turn = allocate(FINE | CL_MEM_SVM_ATOMICS, sizeof *turn);
    atomic_init(turn, 0);
    cl_kernel kernel = build_kernel(cl.context,
                                    "kernel void answer(volatile global int *turn) {\n"
                                    "    for (int i = 1; i < 6; i += 2)\n"
                                    "        while (atomic_cmpxchg(turn, i, i + 1) != i) {}\n"
                                    "}",
                                    "");
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 0, turn));
    SUCCEEDS(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    for (int i = 1; i < 6; i += 2) {
        *turn = i;
        await_count(turn, i + 1);
    }
    SUCCEEDS(clFinish(cl.queue));
    CHECK_EQUAL(*turn, 6);
    SUCCEEDS(clReleaseKernel(kernel));
    clSVMFree(cl.context, turn);
}

int main(void) {
    cl = open_fixture(0);
    allocations_are_checked();
    commands_work_on_addresses();
    freeing_waits_its_turn();
    an_argument_may_point_into_the_middle();
    kernels_follow_stored_pointers();
    a_stored_pointer_may_alias_an_argument();
    if (!getenv("MANYCL_CHECK")) /* where no sweep is task-parallel */
        sweeps_keep_the_order_of_writes_to_it();
    the_host_and_a_running_kernel_take_turns();
    if (!getenv("MANYCL_CHECK")) /* whose shadow memory would be 8 times as large */
        a_stored_pointer_may_reach_past_2_gb();
    close_fixture(&cl);
    return 0;
}
