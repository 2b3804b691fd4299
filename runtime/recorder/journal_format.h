/* The journal: what the library tells `manycl record` about one process.
 *
 * It lasts only until the recording is made, by the same build, so it is no stable format. The
 * file is a header and then segments, each of which starts at a multiple of the block size and is
 * filled by one thread. A block of zeros between them is unused. */
#ifndef MANYCL_RUNTIME_RECORDER_JOURNAL_FORMAT_H
#define MANYCL_RUNTIME_RECORDER_JOURNAL_FORMAT_H

#include "common/basics.h"

#include <stdatomic.h>

/* Names the folder in which each process makes its journal. */
#define JOURNAL_FOLDER_VARIABLE "MANYCL_JOURNALS"
#define JOURNAL_SIGNATURE "manycl journal " MANYCL_VERSION

enum { JOURNAL_BLOCK_SIZE = 4096, JOURNAL_KIND_BITS = 4 };

struct journal_header {
    char signature[32], program[32];
    uint64_t process, start_time; /* times are nanoseconds on the monotonic clock */
    uint32_t policy, is_checked;
    atomic_int error; /* an errno, once the journal could not grow */
};

/* Records follow. Each is a uint32_t with its kind in the low bits and above them the length of
 * the rest, which is numbers, 7 bits to a byte from the lowest, and texts after their lengths. */
struct journal_segment {
    uint64_t size, thread;
    _Atomic uint64_t used; /* bytes of whole records */
};

/* Events, waits, queues and kernels have numbers from one series, in the order of their making.
 * 0 is none. Each record starts with the number of what it is about, and goes on with: */
enum journal_kind {
    /* its root device's index and profile (text); the count of its PEs, and those */
    JOURNAL_QUEUE,
    /* name (text); whether it is counted; the count of its buffers and their names (texts); the
     * counts of its counters and flags; its counter plan's rows, without parameters that are no
     * buffers */
    JOURNAL_KERNEL,
    /* kernel; work-groups; their size and local memory; whether they may wait; held PEs; reserved
     * PEs; the count of pinned PEs, and those; for each buffer its size, placement, whether that is
     * overridden, and unit of bytes */
    JOURNAL_LAUNCH,
    /* route; bytes */
    JOURNAL_TRANSFER,
    /* command type; queue; journal_order bits; the thread's last wait; the wait list, to the end */
    JOURNAL_ENQUEUED,
    /* the last wait of the thread that set it */
    JOURNAL_USER_EVENT,
    /* the thread's wait before it; the event, or else the queue, that it is for */
    JOURNAL_WAIT,
    /* start and duration of a wait or a transfer */
    JOURNAL_TIME,
    /* start and duration of a batch; its PE; its work-groups */
    JOURNAL_BATCH,
    /* a work-group's number; how many from there on are alike; their sum in each column */
    JOURNAL_RUN,
    /* a work-group's number; how many follow from there; for each column a width in bits, and then
     * N raw uint64_t words. The sum of work-group i is field i / N of word i % N. */
    JOURNAL_TABLE,
    /* of a launch: its count of streams, and then all the words of its struct footprint */
    JOURNAL_FOOTPRINT,
    /* the launch whose footprint it takes; whether their addresses are known to be the same */
    JOURNAL_LIKENESS,
};

enum journal_order { JOURNAL_FOLLOWS_ALL = 1, JOURNAL_IS_BARRIER = 2 };

/* The N of a table's column. */
static inline uint64_t table_word_count(uint64_t group_count, uint64_t width) {
    return divide_rounding_up(group_count, 64 / width);
}

#endif
