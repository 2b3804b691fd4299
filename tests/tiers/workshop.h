/* A scratch folder in which a test plays the system's part. It becomes the working directory, and
 * holds the only folder on the PATH, the cache, and the log of the latest host. A host is a child
 * process that uses OpenCL; the test's own process never does. */
#ifndef MANYCL_TESTS_TIERS_WORKSHOP_H
#define MANYCL_TESTS_TIERS_WORKSHOP_H

#include "tests/support/fixture.h"

#include <sys/types.h>

#define OPTIMISED "compiled by the system compiler"
#define NOT_OPTIMISED "is not optimised"

/* Shell commands for install_compiler. The second waits for as long as the file `hold` exists. */
#define COMPILE "exec \"$real\" \"$@\""
#define HOLD_THEN_COMPILE "while [ -e hold ]; do sleep 0.02; done; " COMPILE

/* The folder is removed when the test ends. */
void open_workshop(void);

/* Makes `cc` a script that notes each call, and then runs these commands. NULL removes it. */
void install_compiler(const char *commands);
size_t compiler_calls(void);

/* `tier` is the host's MANYCL_TIER. */
pid_t start_host(const char *tier, void (*host)(void));
void await_success(pid_t process);
void run_host(const char *tier, void (*host)(void));

bool log_has(const char *text);

/* Waits without limit. The test's timeout ends it. */
void await_log(const char *text);

void write_file(const char *path, const char *text);

#endif
