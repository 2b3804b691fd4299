#include "scheduler/lines.h"

enum { LINES_PER_GROUP = 4 };

static void empty_lines(struct lines *lines) {
    list_clear(&lines->heads);
    lines->backlog_count = 0;
    for (unsigned pe = 0; pe < lines->pe_count; pe++)
        lines->groups[pe] = (struct line_group){0, EMPTY_LIST(lines->groups[pe].backlog)};
}

void lines_reset(struct lines *lines, struct line_group *groups, unsigned pe_count) {
    *lines =
        (struct lines){.jobs = EMPTY_LIST(lines->jobs), .pe_count = pe_count, .groups = groups};
    empty_lines(lines);
}

static struct job *find_line(const struct lines *lines, const struct job *job) {
    for (struct link *line = lines->heads.next; line != &lines->heads; line = line->next) {
        struct job *head = head_at(line);
        if (head->lowest_allowed == job->lowest_allowed && head->reserved == job->reserved &&
            pe_set_equal(head->allowed, job->allowed))
            return head;
    }
    return NULL;
}

static void make_head(struct lines *lines, struct job *job) {
    struct link *position = &lines->heads;
    while (position->previous != &lines->heads && head_at(position->previous)->ticket > job->ticket)
        position = position->previous;
    list_insert(position, &job->heads);
}

static void join_line(struct lines *lines, struct job *job, struct job *head) {
    if (head) {
        list_insert(&head->peers, &job->peers);
        return;
    }
    make_head(lines, job);
    lines->groups[job->lowest_allowed].line_count += job->reserved;
}

static void leave_backlog(struct lines *lines, struct job *job) {
    list_remove(&job->peers);
    lines->backlog_count -= job->is_in_backlog;
    job->is_in_backlog = false;
}

/* Strictly in order, so that a line which never empties cannot starve the backlog. */
static void admit_backlog(struct lines *lines, struct line_group *group) {
    while (!list_is_empty(&group->backlog)) {
        struct job *job = peer_at(group->backlog.next), *head = find_line(lines, job);
        if (!head && group->line_count == LINES_PER_GROUP)
            return;
        leave_backlog(lines, job);
        join_line(lines, job, head);
    }
}

static void place(struct lines *lines, struct job *job) {
    list_clear(&job->peers);
    list_clear(&job->heads);
    job->is_in_backlog = job->reserved && !job->set_aside_at;
    if (job->is_in_backlog) {
        struct line_group *group = &lines->groups[job->lowest_allowed];
        bool is_first = list_is_empty(&group->backlog);
        list_insert(&group->backlog, &job->peers);
        lines->backlog_count++;
        if (is_first)
            admit_backlog(lines, group);
    } else if (!job->reserved) {
        join_line(lines, job, find_line(lines, job));
    }
}

void lines_add(struct lines *lines, struct job *job) {
    job->ticket = lines->next_ticket++;
    /* This keeps a job with held PEs out of the backlogs of the shared ones. */
    pe_set_list_common(job->allowed, job->preferred ? job->preferred : job->allowed, 1,
                       &job->lowest_allowed);
    list_insert(&lines->jobs, &job->waiting);
    place(lines, job);
}

void lines_remove(struct lines *lines, struct job *job) {
    struct line_group *group = &lines->groups[job->lowest_allowed];
    bool is_head = !list_is_empty(&job->heads);
    list_remove(&job->waiting);
    list_remove(&job->heads);
    if (is_head && !list_is_empty(&job->peers))
        make_head(lines, peer_at(job->peers.next));
    else if (is_head)
        group->line_count -= job->reserved;
    leave_backlog(lines, job);
    admit_backlog(lines, group);
}

void lines_rebuild(struct lines *lines) {
    empty_lines(lines);
    for (struct link *link = lines->jobs.next; link != &lines->jobs; link = link->next)
        place(lines, waiting_at(link));
}
