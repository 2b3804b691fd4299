#include "runtime/jit_options.h"

#include "common/log.h"

#include <pthread.h>

static struct jit_options options;

static void read_options(void) {
    const struct settings *settings = settings_get();
    options = (struct jit_options){
        .target = target_find(settings->isa),
        .tier = settings->tier,
        .width = settings->coalesce_width,
        .is_cancellable = settings->time_limit != 0,
        .validates = settings->dumps_ir || settings->log,
        .dumps_ir = settings->dumps_ir,
        .dumps_c = settings->dumps_c,
        .cache_folder = settings->cache_folder,
        .search_path = settings->search_path,
    };
    if (options.target)
        return;
    options.target = target_find(ISA_AUTO);
    log_warn("MANYCL_ISA names an instruction set that this host lacks; using %s",
             options.target->name);
}

const struct jit_options *jit_options(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_options);
    return &options;
}
