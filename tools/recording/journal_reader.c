/* The file is mapped, and every length in it is checked against what holds it. */
#include "tools/recording/journal_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Neither test is enough alone: a zombie has a process id, and children share the lock. */
static bool is_in_use(int descriptor, pid_t process) {
    return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && (kill(process, 0) == 0 || errno == EPERM);
}

static bool map_file(struct journal *journal, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    journal->size = (size_t)status.st_size;
    errno = ENODATA;
    if (journal->size < JOURNAL_BLOCK_SIZE)
        return false;
    journal->header = mmap(NULL, journal->size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (journal->header == MAP_FAILED)
        return false;
    journal->is_in_use = is_in_use(descriptor, (pid_t)journal->header->process);
    if (strncmp(journal->header->signature, JOURNAL_SIGNATURE, sizeof JOURNAL_SIGNATURE) == 0)
        return true;
    journal_close(journal);
    errno = EBADMSG;
    return false;
}

bool journal_open(struct journal *journal, const char *path, struct arena *arena) {
    *journal = (struct journal){.arena = arena};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_mapped = map_file(journal, descriptor);
    int error = errno;
    close(descriptor);
    errno = error;
    return is_mapped;
}

void journal_close(const struct journal *journal) {
    munmap((void *)journal->header, journal->size);
}

void journal_refuse(const struct journal *journal) {
    longjmp(*journal->arena->escape, JOURNAL_DAMAGED);
}

struct fields take_bytes(const struct journal *journal, struct fields *fields, uint64_t length) {
    if (length > (uint64_t)(fields->end - fields->next))
        journal_refuse(journal);
    fields->next += length;
    return (struct fields){fields->next - length, fields->next};
}

void journal_visit(const struct journal *journal,
                   void (*visit)(struct journal_record *record, void *state), void *state) {
    const unsigned char *file = (const unsigned char *)journal->header;
    for (size_t offset = JOURNAL_BLOCK_SIZE; offset + JOURNAL_BLOCK_SIZE <= journal->size;) {
        const struct journal_segment *segment = (const struct journal_segment *)(file + offset);
        struct fields rest = {(const unsigned char *)(segment + 1), file + journal->size};
        struct fields records = take_bytes(journal, &rest, segment->used);
        while (has_fields(&records)) {
            uint32_t head;
            memcpy(&head, take_bytes(journal, &records, sizeof head).next, sizeof head);
            struct journal_record record = {
                .kind = head & ((1 << JOURNAL_KIND_BITS) - 1),
                .thread = segment->thread,
                .fields = take_bytes(journal, &records, head >> JOURNAL_KIND_BITS)};
            record.subject = take_number(journal, &record.fields);
            visit(&record, state);
        }
        offset +=
            round_up(larger_of(smaller_of(segment->size, journal->size), 1), JOURNAL_BLOCK_SIZE);
    }
}

uint64_t take_long_number(const struct journal *journal, struct fields *fields) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && has_fields(fields); shift += 7) {
        value |= (uint64_t)(*fields->next & 0x7f) << shift;
        if (*fields->next++ < 0x80)
            return value;
    }
    journal_refuse(journal);
}

uint64_t take_below(const struct journal *journal, struct fields *fields, uint64_t limit) {
    uint64_t value = take_number(journal, fields);
    if (value >= limit)
        journal_refuse(journal);
    return value;
}

size_t take_count(const struct journal *journal, struct fields *fields) {
    return take_below(journal, fields, (uint64_t)(fields->end - fields->next));
}

const char *take_text(const struct journal *journal, struct fields *fields, size_t *length) {
    *length = take_count(journal, fields);
    return (const char *)take_bytes(journal, fields, *length).next;
}
