#include "runtime/objects/workers.h"

#include "common/fork.h"
#include "coreemu/host/cores.h"
#include "runtime/call.h"

enum { MOST_HELPERS = 7 };

struct pool {
    const char *thread_name;
    struct link tasks;
    unsigned task_count, thread_count, idle_count;
    atomic_int posts; /* idle threads sleep until it changes */
};

static struct lock lock;
static struct pool transfers = {"manycl-transfer", EMPTY_LIST(transfers.tasks), 0, 0, 0, 0};
static struct pool callbacks = {"manycl-callback", EMPTY_LIST(callbacks.tasks), 0, 0, 0, 0};

static void *run_worker(void *argument) {
    struct pool *pool = argument;
    thread_adopt(pool->thread_name);
    lock_acquire(&lock);
    for (;;) {
        struct link *link = list_pop(&pool->tasks);
        int posts = pool->posts;
        pool->task_count -= link != NULL;
        pool->idle_count -= link != NULL;
        lock_release(&lock);
        if (link)
            CONTAINER_OF(link, struct task, link)->run(CONTAINER_OF(link, struct task, link));
        else
            thread_sleep_on(&pool->posts, posts);
        lock_acquire(&lock);
        pool->idle_count += link != NULL;
    }
    return NULL;
}

/* Starts a thread if one more task would find none idle. True if the pool has any. */
static bool ensure_thread(struct pool *pool, unsigned thread_limit) {
    if (pool->task_count >= pool->idle_count && pool->thread_count < thread_limit &&
        thread_start(NULL, run_worker, pool)) {
        pool->thread_count++;
        pool->idle_count++;
    }
    return pool->thread_count > 0;
}

static void post(struct pool *pool, struct task *task) {
    list_insert(&pool->tasks, &task->link);
    pool->task_count++;
    pool->posts++;
    if (pool->idle_count > 0)
        thread_wake(&pool->posts);
}

bool workers_post_transfer(struct task *task) {
    lock_acquire(&lock);
    bool has_thread = ensure_thread(&transfers, smaller_of(cores_count(), MOST_HELPERS + 1));
    if (has_thread)
        post(&transfers, task);
    lock_release(&lock);
    return has_thread;
}

struct helper {
    struct task task;
    void (*work)(void *state);
    void *state;
    atomic_int is_done;
};

static void help(struct task *task) {
    struct helper *helper = CONTAINER_OF(task, struct helper, task);
    helper->work(helper->state);
    atomic_store(&helper->is_done, true);
    thread_wake(&helper->is_done);
}

static void dismiss(struct helper *helper) {
    lock_acquire(&lock);
    bool has_begun = list_is_empty(&helper->task.link);
    transfers.task_count -= !has_begun;
    list_remove(&helper->task.link);
    lock_release(&lock);
    while (has_begun && !atomic_load(&helper->is_done))
        thread_sleep_on(&helper->is_done, false);
}

void workers_share(void (*work)(void *state), void *state, unsigned helper_count) {
    struct helper helpers[MOST_HELPERS];
    unsigned posted = 0;
    for (; posted < helper_count && posted < MOST_HELPERS; posted++) {
        helpers[posted] = (struct helper){.task.run = help, .work = work, .state = state};
        if (!workers_post_transfer(&helpers[posted].task))
            break;
    }
    work(state);
    while (posted > 0)
        dismiss(&helpers[--posted]);
}

bool workers_prepare_callbacks(void) {
    lock_acquire(&lock);
    bool has_thread = ensure_thread(&callbacks, 1);
    lock_release(&lock);
    return REQUIRE(has_thread, CL_OUT_OF_HOST_MEMORY, "cannot start a thread for callbacks");
}

void workers_post_callback(struct task *task) {
    lock_acquire(&lock);
    ensure_thread(&callbacks, 1); /* the child of a fork needs a new one */
    post(&callbacks, task);
    lock_release(&lock);
}

void workers_call_back(struct task *task) {
    /* Callbacks that set each other off would otherwise nest without end. */
    static _Thread_local bool is_in_callback;
    if (thread_is_ours() || is_in_callback) {
        workers_post_callback(task);
        return;
    }
    struct call call = suspend_call();
    is_in_callback = true;
    task->run(task);
    is_in_callback = false;
    resume_call(call);
}

static void forget_threads(struct pool *pool) {
    list_clear(&pool->tasks);
    pool->task_count = pool->thread_count = pool->idle_count = 0;
}

static void empty_pools(void) {
    forget_threads(&transfers);
    forget_threads(&callbacks);
}

GUARD_AGAINST_FORK(lock, RANK_LEAF, empty_pools)
