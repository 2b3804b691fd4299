/* From a draft to the file: a Chrome trace that also holds the command graph. */
#ifndef MANYCL_TOOLS_RECORDING_WRITER_H
#define MANYCL_TOOLS_RECORDING_WRITER_H

#include "tools/recording/draft.h"

#include <stdio.h>

/* The draft must have a device. False, with errno set, on failure. */
bool write_recording(struct draft *draft, FILE *file);

#endif
