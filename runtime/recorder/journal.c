/* The file grows by extents, which stay mapped. Threads cut their segments from the latest one.
 * It is opened by name each time, since a program may close descriptors that are not its own. */
#include "runtime/recorder/journal.h"

#include "common/fork.h"
#include "common/log.h"
#include "common/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SMALLEST_EXTENT = 64 << 10, /* a whole number of pages on any machine */
    USUAL_LARGEST_EXTENT = 16 << 20,
    LONGEST_RECORD = UINT32_MAX >> JOURNAL_KIND_BITS,
};

static struct lock lock;
static char folder[PATH_MAX];

static struct journal_file {
    char path[PATH_MAX + sizeof "/XXXXXX"];
    struct journal_header *header; /* NULL until the file is made */
    uint64_t size, thread_count;
    unsigned char *next, *end; /* what is left of the latest extent */
    bool has_failed;
} file;

static alignas(CACHE_LINE_SIZE) atomic_uint_fast64_t latest_number;
static alignas(CACHE_LINE_SIZE) uint64_t numbers_before_fork;
static _Thread_local struct journal_segment *own_segment;

/* The child gets a journal of its own. */
static void leave_parents_file(void) {
    file = (struct journal_file){0};
    own_segment = NULL;
    numbers_before_fork = latest_number;
}

GUARD_AGAINST_FORK(lock, RANK_LEAF, leave_parents_file)

void journal_set_folder(const char *path) {
    snprintf(folder, sizeof folder, "%s", path);
}

uint64_t journal_new_number(void) {
    return atomic_fetch_add_explicit(&latest_number, 1, memory_order_relaxed) + 1;
}

bool journal_knows(uint64_t number) {
    return number > numbers_before_fork;
}

/* Growing. It needs the lock, and returns an errno or 0. */

static int map_extent(int descriptor, uint64_t size) {
    /* Passing the limit raises a signal, and so does a write to a page that the disk cannot hold.
     */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && file.size + size > limit.rlim_cur)
        return EFBIG;
    int error;
    do
        error = posix_fallocate(descriptor, (off_t)file.size, (off_t)size);
    while (error == EINTR);
    if (error)
        return error;
    void *extent =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)file.size);
    if (extent == MAP_FAILED)
        return errno;
    file.next = extent;
    file.end = file.next + size;
    file.size += size;
    return 0;
}

static void write_header(void) {
    file.header = (struct journal_header *)file.next;
    file.next += JOURNAL_BLOCK_SIZE;
    snprintf(file.header->program, sizeof file.header->program, "%s",
             program_invocation_short_name);
    file.header->process = (uint64_t)getpid();
    file.header->start_time = time_now();
    file.header->policy = settings_get()->policy;
    file.header->is_checked = settings_get()->check;
    snprintf(file.header->signature, sizeof file.header->signature, "%s", JOURNAL_SIGNATURE);
}

static int grow(uint64_t needed) {
    if (!file.header)
        snprintf(file.path, sizeof file.path, "%s/XXXXXX", folder);
    int descriptor =
        file.header ? open(file.path, O_RDWR | O_CLOEXEC) : mkostemp(file.path, O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    uint64_t size =
        larger_of(smaller_of(file.size, USUAL_LARGEST_EXTENT), JOURNAL_BLOCK_SIZE + needed);
    int error = map_extent(descriptor, round_up(size, SMALLEST_EXTENT));
    /* The mapping keeps this lock, which tells whether the process is still there. */
    flock(descriptor, LOCK_SH | LOCK_NB);
    close(descriptor);
    if (!error && !file.header)
        write_header();
    return error;
}

static void give_up(int error) {
    file.has_failed = true;
    if (file.header)
        file.header->error = error;
    log_warn("the rest of %s is not recorded: cannot write in %s: %s",
             program_invocation_short_name, folder, strerror(error));
}

/* Records */

static bool take_segment(uint64_t room) {
    uint64_t size = round_up(sizeof(struct journal_segment) + room, JOURNAL_BLOCK_SIZE);
    int host_errno = errno;
    lock_acquire(&lock);
    if (!file.has_failed && (!file.header || size > (uint64_t)(file.end - file.next))) {
        int error = room > LONGEST_RECORD ? EFBIG : grow(size);
        if (error)
            give_up(error);
    }
    bool has_room = !file.has_failed;
    if (has_room) {
        struct journal_segment *segment = (struct journal_segment *)file.next;
        file.next += size;
        segment->thread = own_segment ? own_segment->thread : ++file.thread_count;
        segment->size = size;
        own_segment = segment;
    }
    lock_release(&lock);
    errno = host_errno;
    return has_room;
}

static unsigned char *free_space(struct journal_segment *segment) {
    return (unsigned char *)(segment + 1) +
           atomic_load_explicit(&segment->used, memory_order_relaxed);
}

static unsigned char *end_of(struct journal_segment *segment) {
    return (unsigned char *)segment + segment->size;
}

bool record_begin(struct record *record, enum journal_kind kind, uint64_t subject, size_t numbers,
                  size_t text_length) {
    uint64_t room = sizeof(uint32_t) + (numbers + 1) * LONGEST_NUMBER + text_length;
    struct journal_segment *segment = own_segment;
    if (!segment || room > (uint64_t)(end_of(segment) - free_space(segment))) {
        if (!take_segment(room))
            return false;
        segment = own_segment;
    }
    unsigned char *start = free_space(segment) + sizeof(uint32_t);
    *record = (struct record){segment, kind, start, start};
    record_reference(record, subject);
    return true;
}

void record_end(const struct record *record) {
    uint32_t head = (uint32_t)(record->next - record->start) << JOURNAL_KIND_BITS | record->kind;
    memcpy(record->start - sizeof head, &head, sizeof head);
    atomic_store_explicit(&record->segment->used,
                          (uint64_t)(record->next - (unsigned char *)(record->segment + 1)),
                          memory_order_release);
}

void record_reference(struct record *record, uint64_t number) {
    record_number(record, journal_knows(number) ? number - numbers_before_fork : 0);
}

void record_text(struct record *record, const char *text) {
    size_t length = strlen(text);
    record_number(record, length);
    memmove(record->next, text, length);
    record->next += length;
}
