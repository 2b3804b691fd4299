/* The recording's words, which must not change within a version. */
#include "tools/recording/format.h"

const char *const command_kind_words[] = {
    [RUN_LAUNCH] = "launch",
    [RUN_TRANSFER] = "transfer",
    [RUN_HOST_WAIT] = "host_wait",
    [RUN_MARKER] = "marker",
    NULL,
};

const char *const placement_words[PLACEMENT_COUNT + 1] = {
    [PLACEMENT_RESIDENT] = "resident",
    [PLACEMENT_IN_PLACE] = "in_place",
    [PLACEMENT_COPIED_IN] = "copied_in",
    [PLACEMENT_COPIED_IN_AND_BACK] = "copied_in_and_back",
};

const char *const route_words[ROUTE_COUNT + 1] = {
    [ROUTE_TO_ARRAY] = "to_array",
    [ROUTE_FROM_ARRAY] = "from_array",
    [ROUTE_ON_ARRAY] = "on_array",
    [ROUTE_IN_SHARED] = "in_shared",
};

const char *const stream_words[STREAM_KIND_COUNT + 1] = {
    [STREAM_READS] = "reads",           [STREAM_WRITES] = "writes",
    [STREAM_ATOMICS] = "atomics",       [STREAM_COPIES_IN] = "copies_in",
    [STREAM_COPIES_OUT] = "copies_out",
};
