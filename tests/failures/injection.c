#include "tests/failures/injection.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#define CALLER __builtin_return_address(0)
#define INTERPOSED __attribute__((visibility("default")))

/* The function that this one hides: the C library's, or a sanitizer's. */
#define HIDDEN(name)                                                                               \
    static void *_Atomic address;                                                                  \
    if (!address)                                                                                  \
        address = dlsym(RTLD_NEXT, #name);                                                         \
    __typeof__(name) *hidden = address

enum { BUSY_SITE_COUNT = 16 };

static atomic_bool is_armed, is_lasting, lacks_threads, has_struck;
static atomic_long countdown, site_stride = 1;
static _Thread_local bool is_spared;

/* NULL unless AddressSanitizer is there. */
void __asan_init(void) __attribute__((weak, visibility("default")));

void inject_start(long spared, bool lasts) {
    countdown = spared;
    is_lasting = lasts;
    is_armed = true;
}

void inject_thin_out(long stride) {
    site_stride = stride;
}

void inject_thread_shortage(void) {
    lacks_threads = true;
}

void inject_stop(void) {
    is_armed = lacks_threads = false;
}

bool inject_has_struck(void) {
    return has_struck;
}

/* That thread starts only if a run is slow, and loses memory on failure. It has its own test. */
static bool is_topology_thread(void) {
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    return strcmp(name, "manycl-topology") == 0;
}

static bool is_passed_over(const void *site) {
    /* Places are told apart by their offset in a page, which is the same in every run. */
    static atomic_long counts[4096];
    long count = counts[(uintptr_t)site % COUNT_OF(counts)]++;
    return count >= BUSY_SITE_COUNT && count % site_stride != 0;
}

static bool strikes(const void *site) {
    if (!is_armed || is_spared || is_topology_thread() || is_passed_over(site))
        return false;
    long left = countdown--;
    if (left > 0 || (left < 0 && !is_lasting))
        return false;
    has_struck = true;
    errno = ENOMEM;
    return true;
}

INTERPOSED void *malloc(size_t size) {
    HIDDEN(malloc);
    return strikes(CALLER) ? NULL : hidden(size);
}

INTERPOSED void *calloc(size_t nmemb, size_t size) {
    HIDDEN(calloc);
    return strikes(CALLER) ? NULL : hidden(nmemb, size);
}

INTERPOSED void *realloc(void *ptr, size_t size) {
    HIDDEN(realloc);
    return strikes(CALLER) ? NULL : hidden(ptr, size);
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size) {
    HIDDEN(aligned_alloc);
    return strikes(CALLER) ? NULL : hidden(alignment, size);
}

INTERPOSED int posix_memalign(void **memptr, size_t alignment, size_t size) {
    HIDDEN(posix_memalign);
    return strikes(CALLER) ? ENOMEM : hidden(memptr, alignment, size);
}

INTERPOSED void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
    HIDDEN(mmap);
    return strikes(CALLER) ? MAP_FAILED : hidden(addr, len, prot, flags, fd, offset);
}

INTERPOSED int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                              void *(*start_routine)(void *), void *arg) {
    HIDDEN(pthread_create);
    if (lacks_threads)
        has_struck = true;
    return lacks_threads || strikes(CALLER) ? EAGAIN : hidden(newthread, attr, start_routine, arg);
}

/* AddressSanitizer calls this for each new thread, and ends the process if it fails. */
INTERPOSED int pthread_getattr_np(pthread_t th, pthread_attr_t *attr) {
    HIDDEN(pthread_getattr_np);
    is_spared = __asan_init != NULL;
    int error = hidden(th, attr);
    is_spared = false;
    return error;
}
