/* Reading and writing an image's pixels for one work-item, in any format and with any sampler.
 * passes/images/ replaces these calls wherever it can, and must give the same bits. */
#ifndef MANYCL_COMPILER_BUILTINS_SAMPLING_H
#define MANYCL_COMPILER_BUILTINS_SAMPLING_H

#include "abi/check.h"
#include "compiler/ir/image_request.h"

/* Host functions. The first takes real coordinates, and the others integers. */
void image_sample(const struct kernel_launch *launch, void *request);
void image_read(const struct kernel_launch *launch, void *request);
void image_write(const struct kernel_launch *launch, void *request);

/* What each of them would touch, for checked mode. */
check_pixel_finder image_find_sampled, image_find_read, image_find_written;

#endif
