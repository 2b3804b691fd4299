/* From the journals that a program's processes left to one draft. */
#ifndef MANYCL_TOOLS_RECORDING_JOURNALS_H
#define MANYCL_TOOLS_RECORDING_JOURNALS_H

#include "tools/recording/draft.h"

/* What cannot be read gets a note. A damaged one jumps to the arena's escape. */
void add_journals(struct draft *draft, const char *const *paths, size_t path_count);

#endif
