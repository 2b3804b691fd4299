#include "tests/tiers/mixer.h"

enum { TURNS = 40 };

static const char source[] = "#ifdef INCLUDES\n"
                             "#include \"addend.h\"\n"
                             "#endif\n"
                             "kernel void mixer(global uint2 *results, int turns) {\n"
                             "    uint bits = get_global_id(0);\n"
                             "    float real = bits;\n"
                             "    for (int i = 0; i < turns; i++) {\n"
                             "        bits = (bits ^ bits >> 7) * 40503 + ADDEND;\n"
                             "        real = real * 0.9f + sin(real) / sqrt(i + 1.5f);\n"
                             "    }\n"
                             "    results[get_global_id(0)] = (uint2)(bits, as_uint(real));\n"
                             "}\n";

struct mixer *open_mixer_with(const char *options, cl_uint addend) {
    struct mixer *mixer = calloc(1, sizeof *mixer);
    CHECK(mixer);
    mixer->cl = open_fixture(0);
    mixer->kernel = build_kernel(mixer->cl.context, source, options);
    mixer->buffer = make_buffer(mixer->cl.context, sizeof mixer->first_results, NULL);
    mixer->addend = addend;
    set_buffer(mixer->kernel, 0, mixer->buffer);
    set_int(mixer->kernel, 1, TURNS);
    return mixer;
}

struct mixer *open_mixer(void) {
    return open_mixer_with("-DADDEND=1", 1);
}

void close_mixer(struct mixer *mixer) {
    SUCCEEDS(clReleaseKernel(mixer->kernel));
    SUCCEEDS(clReleaseMemObject(mixer->buffer));
    close_fixture(&mixer->cl);
    free(mixer);
}

static void check_integers(const cl_uint *results, cl_uint addend) {
    for (cl_uint id = 0; id < MIXER_ITEMS; id++) {
        cl_uint bits = id;
        for (int i = 0; i < TURNS; i++)
            bits = (bits ^ bits >> 7) * 40503 + addend;
        CHECK_EQUAL(results[2 * id], bits);
    }
}

void run_mixer(struct mixer *mixer) {
    cl_uint results[2 * MIXER_ITEMS] = {0};
    cl_command_queue queue = mixer->cl.queue;
    SUCCEEDS(clEnqueueWriteBuffer(queue, mixer->buffer, CL_TRUE, 0, sizeof results, results, 0,
                                  NULL, NULL));
    SUCCEEDS(clEnqueueNDRangeKernel(queue, mixer->kernel, 1, NULL, &(size_t){MIXER_ITEMS}, NULL, 0,
                                    NULL, NULL));
    SUCCEEDS(clEnqueueReadBuffer(queue, mixer->buffer, CL_TRUE, 0, sizeof results, results, 0, NULL,
                                 NULL));
    if (!mixer->has_run) {
        check_integers(results, mixer->addend);
        memcpy(mixer->first_results, results, sizeof results);
        mixer->has_run = true;
    }
    CHECK(memcmp(results, mixer->first_results, sizeof results) == 0);
}

void run_until_log(struct mixer *mixer, const char *text) {
    while (!log_has(text)) {
        run_mixer(mixer);
        CHECK(!log_has(NOT_OPTIMISED) || log_has(text));
    }
    run_mixer(mixer);
}

void run_until_compiling(struct mixer *mixer) {
    while (compiler_calls() == 0)
        run_mixer(mixer);
}

void mix_once(void) {
    struct mixer *mixer = open_mixer();
    run_mixer(mixer);
    close_mixer(mixer);
}

void mix_until_optimised(void) {
    struct mixer *mixer = open_mixer();
    run_until_log(mixer, OPTIMISED);
    close_mixer(mixer);
}
