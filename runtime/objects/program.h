/* Program objects: a source or binaries, and for each device the outcome of its latest build. */
#ifndef MANYCL_RUNTIME_OBJECTS_PROGRAM_H
#define MANYCL_RUNTIME_OBJECTS_PROGRAM_H

#include "common/thread.h"
#include "compiler/program/program.h"
#include "runtime/objects/context.h"

struct device_build {
    cl_build_status status;
    char *options, *log;  /* may be NULL */
    struct program *code; /* also a binary that is loaded but not yet built; may be NULL */
};

enum program_origin { FROM_SOURCE, FROM_BINARY, FROM_LINKING, FROM_FUNCTION };

struct _cl_program {
    struct object object;
    cl_context context;
    enum program_origin origin;
    char *source;
    size_t source_length;
    cl_uint device_count;
    cl_device_id *devices;

    /* Under objects_lock. The builds do not change while there are kernels. */
    bool is_building;
    unsigned kernel_count;
    struct device_build builds[];
};

extern const struct object_type program_type;

static inline bool check_program(cl_program program) {
    return check_handle(program, &program_type, "program");
}

/* An optional list of devices, which must be among `allowed` or their sub-devices. */
bool check_device_list(cl_uint count, const cl_device_id *list, cl_uint allowed_count,
                       const cl_device_id *allowed);

cl_program program_object_create(cl_context context, enum program_origin origin,
                                 cl_uint device_count, const cl_device_id *devices);

/* The build that serves a device, or NULL. */
struct device_build *program_build_for(cl_program program, cl_device_id device);

/* The build's code if that can run, or NULL. */
struct program *build_executable(const struct device_build *build);

/* The first of those, or NULL and a refusal. Needs objects_lock. */
struct program *require_executable(cl_program program);

void build_clear(struct device_build *build);

#endif
