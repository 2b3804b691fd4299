#include "tests/limits/support.h"

#include "tests/check.h"

#include <limits.h>
#include <pthread.h>
#include <sys/resource.h>

static void write_numbered(FILE *stream, const char *text, unsigned number) {
    for (const char *c = text; *c; c++) {
        bool starts_directive = c > text && c[-1] == '\n';
        if ((*c == '#' && !starts_directive) || *c == '@')
            fprintf(stream, "%u", number + (*c == '@'));
        else
            fputc(*c, stream);
    }
}

char *expand_pattern(const struct pattern *pattern) {
    char *source;
    size_t size;
    FILE *stream = open_memstream(&source, &size);
    CHECK(stream != NULL);
    fputs(pattern->head, stream);
    for (unsigned i = 0; i < pattern->count; i++)
        write_numbered(stream, pattern->opener, i);
    fputs(pattern->middle, stream);
    for (unsigned i = 0; i < pattern->count; i++)
        fputs(pattern->closer, stream);
    fputs(pattern->tail, stream);
    CHECK_EQUAL(fclose(stream), 0);
    return source;
}

static void *call(void *test) {
    (*(void (**)(void))test)();
    return NULL;
}

void run_in_tight_host(void (*test)(void)) {
    enum { MEMORY_CAP = 2000 * 1000 * 1000, SANITIZED_STACK_SIZE = 1 << 20 };
    struct rlimit memory;
    CHECK_EQUAL(getrlimit(RLIMIT_AS, &memory), 0);
    if (!IS_SANITIZED && memory.rlim_cur > MEMORY_CAP)
        memory.rlim_cur = MEMORY_CAP;
    CHECK_EQUAL(setrlimit(RLIMIT_AS, &memory), 0);

    /* Otherwise fprintf to it takes a buffer of 8 kB from the stack. */
    CHECK_EQUAL(setvbuf(stderr, NULL, _IOLBF, BUFSIZ), 0);
    size_t stack_size = IS_SANITIZED ? SANITIZED_STACK_SIZE : PTHREAD_STACK_MIN;
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, stack_size));
    CHECK(!pthread_create(&thread, &attributes, call, &test));
    CHECK(!pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
}
