/* A large run for the planner: 10,000 launches of eight kernels, mixed over 16 in-order queues.
 * A launch has from 40 to 1500 work-groups, which differ from kernel to kernel in their work. */
#include "bench/probe.h"
#include "common/hash.h"

enum { LAUNCH_COUNT = 10000, QUEUE_COUNT = 16, KERNEL_COUNT = 8, MOST_GROUPS = 1500 };

static const char *const source =
    "#define STAGE(number) kernel void stage_##number(global float *data) {"
    "    float value = data[get_global_id(0)];"
    "    for (int turn = 0; turn < 20 + 30 * number; turn++)"
    "        value = value * 0.5f + 1;"
    "    data[get_global_id(0)] = value;"
    "}\n"
    "STAGE(0) STAGE(1) STAGE(2) STAGE(3) STAGE(4) STAGE(5) STAGE(6) STAGE(7)\n";

static const size_t group_counts[KERNEL_COUNT] = {MOST_GROUPS, 40, 1100, 300, 1024, 96, 700, 200};

int main(void) {
    struct probe probe = {.job = "many_launches"};
    open_device(&probe);
    cl_int status;
    cl_program program =
        clCreateProgramWithSource(probe.context, 1, (const char *[]){source}, NULL, &status);
    require_success(status, "clCreateProgramWithSource");
    MUST(clBuildProgram(program, 1, &probe.device, "", NULL, NULL));
    cl_kernel kernels[KERNEL_COUNT];
    MUST(clCreateKernelsInProgram(program, KERNEL_COUNT, kernels, NULL));

    cl_command_queue queues[QUEUE_COUNT];
    cl_mem buffers[QUEUE_COUNT];
    for (unsigned i = 0; i < QUEUE_COUNT; i++) {
        static const float zeros[MOST_GROUPS];
        queues[i] = clCreateCommandQueue(probe.context, probe.device, 0, &status);
        require_success(status, "clCreateCommandQueue");
        buffers[i] = make_buffer(&probe, sizeof zeros);
        write_buffer(&probe, buffers[i], sizeof zeros, zeros);
    }
    uint64_t random = 1;
    for (unsigned i = 0; i < LAUNCH_COUNT; i++) {
        random = hash_word(random, i);
        size_t kernel = random % KERNEL_COUNT, queue = i % QUEUE_COUNT, one = 1;
        MUST(clSetKernelArg(kernels[kernel], 0, sizeof(cl_mem), &buffers[queue]));
        MUST(clEnqueueNDRangeKernel(queues[queue], kernels[kernel], 1, NULL, &group_counts[kernel],
                                    &one, 0, NULL, NULL));
    }
    for (unsigned i = 0; i < QUEUE_COUNT; i++)
        MUST(clFinish(queues[i]));
    return 0;
}
