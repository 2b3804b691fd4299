/* The MANYCL_ environment variables, read once. Any thread may call. */
#ifndef MANYCL_COMMON_SETTINGS_H
#define MANYCL_COMMON_SETTINGS_H

#include "common/basics.h"
#include "common/drivers.h"
#include "common/policies.h"
#include "common/report_kinds.h"

enum { MAX_PES = 4096, MAX_DEVICES = 16, MAX_COALESCE_WIDTH = 1024 };

enum tier_setting { TIER_AUTO, TIER_TCC, TIER_CC };
enum type_setting { REPORT_AUTO, REPORT_ACCELERATOR, REPORT_CPU, REPORT_GPU, REPORT_ANY };
enum isa_setting { ISA_AUTO, ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_NEON };

struct settings {
    unsigned pe_list_length;         /* 0 if it is unset */
    unsigned pe_counts[MAX_DEVICES]; /* MANYCL_PES */
    const char *profiles;            /* MANYCL_PROFILE, or NULL; the model reads the files */
    const char *holds;               /* MANYCL_HOLD, or NULL: a list for next_reservation */
    const char *reservations;        /* MANYCL_RESERVE: see settings_reservation */
    enum type_setting device_type;   /* MANYCL_DEVICE_TYPE */
    enum scheduler_policy policy;    /* MANYCL_POLICY */
    enum driver_setting driver;      /* MANYCL_DRIVER */
    unsigned coalesce_width;         /* MANYCL_COALESCE: 0 for auto, 1 for off */
    enum tier_setting tier;          /* MANYCL_TIER */
    enum isa_setting isa;            /* MANYCL_ISA */
    unsigned cl_version;             /* MANYCL_CL_VERSION: 110, 120 or 300 */
    bool dumps_ir, dumps_c;          /* MANYCL_DUMP */
    bool check;                      /* MANYCL_CHECK */
    enum report_level report_levels[REPORT_KIND_COUNT]; /* likewise */
    const char *check_log;                              /* MANYCL_CHECK_LOG, or NULL */
    uint64_t time_limit;                                /* MANYCL_TIMEOUT in nanoseconds, or 0 */
    const char *cache_folder; /* MANYCL_CACHE_DIR or the usual one; NULL if there is none */
    const char *search_path;  /* PATH, or NULL */
    bool log;                 /* MANYCL_LOG */
};

/* A value that cannot be understood gets one line on stderr, and the default. */
const struct settings *settings_get(void);

/* Reads `text` as the setting `name`. Returns NULL, or if it is not understood, what is accepted.
 */
const char *settings_read(struct settings *settings, const char *name, const char *text);

struct named_count {
    const char *name;
    size_t length;
    unsigned count; /* from 0 to MAX_PES */
};

/* Takes the next "kernel=count" of a list, which becomes NULL after the last. False at a mistake.
 */
bool next_reservation(const char **list, struct named_count *reservation);

/* The PEs that MANYCL_RESERVE asks for a kernel, or 0. */
unsigned settings_reservation(const char *kernel_name);

#endif
