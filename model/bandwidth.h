/* A memory's bandwidth, shared equally among the streams that still have bytes to move.
 *
 * Every stream gains service at the same rate, so one counter serves them all, and each is done
 * when that has risen by its demand. This is the virtual time of fair queueing (Demers, Keshav and
 * Shenker, 1989). Service and demand are measured in time at the whole bandwidth. */
#ifndef MANYCL_MODEL_BANDWIDTH_H
#define MANYCL_MODEL_BANDWIDTH_H

#include "model/cost.h"
#include "model/heap.h"

struct bandwidth {
    struct heap users; /* due by service, not by the clock */
    uint64_t stream_count;
    picoseconds service;
    picoseconds spare; /* time that has passed, but did not divide among the streams */
};

/* A user is several streams that each have the same demand. */
static inline void bandwidth_join(struct bandwidth *bandwidth, size_t user, unsigned streams,
                                  picoseconds demand) {
    heap_add(&bandwidth->users, time_sum(bandwidth->service, demand), user);
    bandwidth->stream_count += streams;
}

static inline void bandwidth_leave(struct bandwidth *bandwidth, unsigned streams) {
    bandwidth->stream_count -= streams;
    if (bandwidth->stream_count == 0)
        bandwidth->service = bandwidth->spare = 0;
}

/* How long until the first user is served, if nobody joins. There must be one. */
static inline picoseconds bandwidth_next(const struct bandwidth *bandwidth) {
    picoseconds lacking = bandwidth->users.entries[0].due - bandwidth->service;
    picoseconds time = time_product(lacking, bandwidth->stream_count);
    return time == TIME_NEVER ? time : time - smaller_of(time, bandwidth->spare);
}

/* There must be a user. Afterwards, take those that are served from `users`, and let them leave. */
static inline void bandwidth_pass_time(struct bandwidth *bandwidth, picoseconds time) {
    time = time_sum(time, bandwidth->spare);
    bandwidth->service = time_sum(bandwidth->service, time / bandwidth->stream_count);
    bandwidth->spare = time % bandwidth->stream_count;
}

#endif
