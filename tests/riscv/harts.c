/* The RISC-V array: sharing its harts, and what happens when something goes wrong. Each case is a
 * process. */
#include "tests/support/pe_probe.h"

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_mem make_zeros(const struct fixture *cl, size_t size) {
    cl_mem buffer = make_buffer(cl->context, size, NULL);
    SUCCEEDS(clEnqueueFillBuffer(cl->queue, buffer, "", 1, 0, size, 0, NULL, NULL));
    SUCCEEDS(clFinish(cl->queue));
    return buffer;
}

static cl_int read_int(const struct fixture *cl, cl_mem buffer) {
    cl_int value;
    SUCCEEDS(clEnqueueReadBuffer(cl->unordered, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
    return value;
}

/* A kernel whose one argument is `buffer`. */
static cl_kernel kernel_on(const struct fixture *cl, cl_mem buffer, const char *body) {
    char source[512];
    snprintf(source, sizeof source, "kernel void k(volatile global int *p) { %s }", body);
    cl_kernel kernel = build_kernel(cl->context, source, "");
    set_buffer(kernel, 0, buffer);
    return kernel;
}

static void check_fails(cl_event event) {
    CHECK_EQUAL(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK_EQUAL(status_of(event), CL_OUT_OF_RESOURCES);
}

static void check_still_works(const struct fixture *cl) {
    cl_mem buffer = make_zeros(cl, 4);
    complete(launch_groups(cl->unordered, kernel_on(cl, buffer, "atomic_inc(p);"), 100));
    CHECK_EQUAL(read_int(cl, buffer), 100);
}

/* Gives a launch that has begun, and never ends. */
static cl_event start_endless(const struct fixture *cl) {
    cl_mem buffer = make_zeros(cl, 4);
    cl_event event = launch_groups(cl->unordered, kernel_on(cl, buffer, "for (;;) *p = 1;"), 2);
    while (read_int(cl, buffer) == 0)
        usleep(1000);
    return event;
}

static void rendezvous(void) {
    struct fixture cl = open_fixture(23);
    cl_kernel kernel =
        kernel_on(&cl, make_zeros(&cl, 4), "atomic_inc(p); while (atomic_add(p, 0) < 23) {}");
    const cl_uint counts[] = {13, 7, 3};
    cl_event events[3];
    for (int i = 0; i < 3; i++) {
        SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, counts[i]));
        events[i] = launch_groups(cl.unordered, kernel, counts[i]);
    }
    uint64_t all = 0;
    for (int i = 0; i < 3; i++) {
        uint64_t pes = take_event_pes(events[i]);
        CHECK_EQUAL(__builtin_popcountll(pes), counts[i]);
        all |= pes;
    }
    CHECK_EQUAL(all, (1 << 23) - 1);

    cl_mem seen = make_zeros(&cl, 4);
    kernel = kernel_on(&cl, seen, "atomic_or(p, 1 << get_pe_id());");
    SUCCEEDS(clSetKernelPESetMANYCL(kernel, 3, (cl_uint[]){15, 2, 8}));
    complete(launch_groups(cl.queue, kernel, 3));
    CHECK_EQUAL(read_int(&cl, seen), 0x8104);
}

/* Until the second kernel has had PEs of the first, the first would take hours. */
static void recall(void) {
    struct fixture cl = open_fixture(4);
    cl_mem flags = make_zeros(&cl, 8);
    cl_kernel slow = kernel_on(&cl, flags, "*p = 1; for (int i = 0; i < 2000000 && !p[1];) i++;");
    cl_kernel quick = kernel_on(&cl, flags, "p[1] = 1;");
    for (cl_uint reserved = 0; reserved <= 3; reserved += 3) {
        SUCCEEDS(clEnqueueFillBuffer(cl.queue, flags, "", 1, 0, 8, 0, NULL, NULL));
        SUCCEEDS(clFinish(cl.queue));
        cl_event long_run = launch_groups(cl.queue, slow, 1 << 19);
        while (read_int(&cl, flags) == 0)
            usleep(1000);
        SUCCEEDS(clSetKernelPEReservationMANYCL(quick, reserved));
        complete(launch_groups(cl.unordered, quick, 8));
        complete(long_run);
    }
}

static void trap(void) {
    static const char *const faults[][2] = {
        {"*(volatile global int *)16 = 1;", "a store access fault at address 0x00000010, on PE "},
        {"*p = *(volatile global int *)0x7000;", "a load access fault at address 0x00007000"},
        {"*(volatile global int *)0x80000000 = 1;", "at address 0x80000000"},    /* the firmware */
        {"*(volatile global int *)0x100000 = 0x5555;", "at address 0x00100000"}, /* power off */
        {"if (get_group_id(0) == 2) p[0x1C000000] = 1; while (*p >= 0) {}", "a store access fault"},
    };
    struct fixture cl = open_fixture(3);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        cl_kernel kernel = kernel_on(&cl, make_zeros(&cl, 4), faults[i][0]);
        begin_capture();
        check_fails(launch_groups(cl.unordered, kernel, 3));
        CHECK_CONTAINS(end_capture(), faults[i][1]);
        check_still_works(&cl);
    }
}

static void time_limit(void) {
    setenv("MANYCL_TIMEOUT", "2", 1);
    struct fixture cl = open_fixture(2);
    begin_capture();
    check_fails(start_endless(&cl));
    CHECK_CONTAINS(end_capture(), "longer than MANYCL_TIMEOUT allows");
    check_still_works(&cl);
}

/* Each kernel is loaded where the one before it was. */
static void new_code(void) {
    struct fixture cl = open_fixture(2);
    cl_mem buffer = make_zeros(&cl, 4);
    for (int i = 1; i <= 4; i++) {
        char body[32];
        snprintf(body, sizeof body, "*p = %d;", i);
        cl_kernel kernel = kernel_on(&cl, buffer, body);
        complete(launch_groups(cl.queue, kernel, 2));
        CHECK_EQUAL(read_int(&cl, buffer), i);
        SUCCEEDS(clReleaseKernel(kernel));
        SUCCEEDS(clUnloadCompiler());
    }
}

struct process {
    char state;
    pid_t parent;
    unsigned long ticks; /* of CPU time */
};

/* One that does not exist has the state 0. */
static struct process read_process(pid_t id) {
    char path[64], text[512] = "";
    struct process process = {0};
    snprintf(path, sizeof path, "/proc/%d/stat", (int)id);
    FILE *file = fopen(path, "r");
    if (!file)
        return process;
    unsigned long user, system;
    if (fgets(text, sizeof text, file) &&
        sscanf(strrchr(text, ')'), ") %c %d %*d %*d %*d %*d %*u %*u %*u %*u %*u %lu %lu",
               &process.state, &process.parent, &user, &system) == 4)
        process.ticks = user + system;
    fclose(file);
    return process;
}

static pid_t child_of(pid_t parent) {
    DIR *folder = opendir("/proc");
    CHECK(folder != NULL);
    pid_t child = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (read_process(atoi(entry->d_name)).parent == parent)
            child = atoi(entry->d_name);
    closedir(folder);
    CHECK(child > 0);
    return child;
}

static pid_t qemu_of(pid_t host) {
    return child_of(child_of(host));
}

static void qemu_dies(void) {
    struct fixture cl = open_fixture(2);
    cl_mem buffer = make_zeros(&cl, 4);
    cl_kernel kernel = kernel_on(&cl, buffer, "*p = 1;");
    cl_event running = start_endless(&cl), gate = make_user_event(cl.context), waiting;
    SUCCEEDS(clEnqueueTask(cl.queue, kernel, 1, &gate, &waiting));
    begin_capture();
    kill(qemu_of(getpid()), SIGKILL);
    check_fails(running);
    CHECK_CONTAINS(end_capture(), "QEMU has ended");
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    check_fails(waiting);
    CHECK_EQUAL(clEnqueueTask(cl.unordered, kernel, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    CHECK_EQUAL(clFinish(cl.unordered), CL_OUT_OF_RESOURCES);
    CHECK_EQUAL(read_int(&cl, buffer), 0);
}

static void host_dies(void) {
    pid_t host = fork();
    if (host == 0) {
        struct fixture cl = open_fixture(2);
        start_endless(&cl);
        raise(SIGSTOP);
    }
    CHECK(waitpid(host, NULL, WUNTRACED) == host);
    pid_t qemu = qemu_of(host);
    kill(host, SIGKILL);
    for (char state; (state = read_process(qemu).state) && state != 'Z';)
        usleep(1000);
}

static void forking(void) {
    struct fixture cl = open_fixture(2);
    cl_mem buffer = make_zeros(&cl, 4);
    cl_kernel kernel = kernel_on(&cl, buffer, "*p += 1;");
    complete(launch_groups(cl.queue, kernel, 1));
    pid_t child = fork();
    if (child == 0) {
        CHECK_EQUAL(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
        SUCCEEDS(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &(int){9}, 0, NULL, NULL));
        _exit(0);
    }
    int status;
    CHECK(wait(&status) == child && status == 0);
    CHECK(wait(NULL) < 0); /* QEMU is no child of ours */
    complete(launch_groups(cl.queue, kernel, 1));
    CHECK_EQUAL(read_int(&cl, buffer), 2);
}

static void check_no_socket(pid_t id) {
    for (int descriptor = 0; descriptor < 64; descriptor++) {
        char path[64];
        struct stat file;
        snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)id, descriptor);
        CHECK(stat(path, &file) != 0 || !S_ISSOCK(file.st_mode));
    }
}

/* A hart that polled would use a hundred ticks. */
static void idle(void) {
    struct fixture cl = open_fixture(64);
    check_still_works(&cl);
    pid_t qemu = qemu_of(getpid());
    unsigned long before = read_process(qemu).ticks;
    sleep(1);
    CHECK(read_process(qemu).ticks - before < 5);
    check_no_socket(qemu);
}

static void missing_package(void) {
    setenv("PATH", "/nowhere", 1);
    cl_device_id device = first_device();
    begin_capture();
    for (int i = 0; i < 2; i++)
        CHECK(!clCreateContext(NULL, 1, &device, NULL, NULL, &last_status));
    const char *told = end_capture();
    CHECK_CONTAINS(told, "install the package qemu-system-misc\n");
    CHECK(strchr(told, '\n')[1] == '\0');
    CHECK_EQUAL(last_status, CL_DEVICE_NOT_AVAILABLE);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"rendezvous", rendezvous},
                                              {"recall", recall},
                                              {"trap", trap},
                                              {"time_limit", time_limit},
                                              {"new_code", new_code},
                                              {"qemu_dies", qemu_dies},
                                              {"host_dies", host_dies},
                                              {"fork", forking},
                                              {"idle", idle},
                                              {"missing_package", missing_package}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
