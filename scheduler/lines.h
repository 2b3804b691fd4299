/* The order in which waiting jobs are looked at.
 *
 * Jobs of one kind with the same allowed set wait in one line. Only so many lines of reservations
 * may begin at the same PE, and further jobs wait in that PE's backlog. So the number of lines
 * depends on the size of the array, and not on how many jobs wait. */
#ifndef MANYCL_SCHEDULER_LINES_H
#define MANYCL_SCHEDULER_LINES_H

#include "scheduler/job.h"

/* The reservations whose lowest allowed PE is the same. */
struct line_group {
    unsigned line_count;
    struct link backlog;
};

struct lines {
    struct link jobs;  /* oldest first, with those that are set aside and so in no line */
    struct link heads; /* oldest first */
    size_t backlog_count;
    uint64_t next_ticket;
    unsigned pe_count;
    struct line_group *groups; /* for each PE */
};

void lines_reset(struct lines *lines, struct line_group *groups, unsigned pe_count);

void lines_add(struct lines *lines, struct job *job);
void lines_remove(struct lines *lines, struct job *job);

/* Call it after changing which jobs are set aside. */
void lines_rebuild(struct lines *lines);

#endif
