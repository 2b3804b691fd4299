/* Every piece of the compiler's work is a job. It gets a deep stack and the default floating-point
 * mode on any caller's thread, and an arena. This is the one place that errors unwind to. */
#ifndef MANYCL_COMPILER_PROGRAM_JOB_H
#define MANYCL_COMPILER_PROGRAM_JOB_H

#include "compiler/ir/limits.h"

enum job_status { JOB_DONE, JOB_REFUSED, JOB_OUT_OF_MEMORY };

/* The arena is released afterwards. What must outlast it goes in `lasting`, which may be NULL.
 * A failure is explained in `problem`, unless that is NULL. A job that takes the escape with a
 * value of its own has explained itself, and is refused with an empty problem. */
enum job_status run_job(void (*work)(struct arena *arena, void *state), void *state,
                        struct arena *lasting, char problem[PROBLEM_SIZE]);

#endif
