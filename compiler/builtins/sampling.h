/* Reading and writing an image's pixels for one work-item. */
#ifndef MANYCL_COMPILER_BUILTINS_SAMPLING_H
#define MANYCL_COMPILER_BUILTINS_SAMPLING_H

#include "abi/check.h"
#include "common/pixel.h"

/* library/images.cl has the same struct. */
struct image_request {
    union pixel_color color;
    const struct kernel_image *image;
    uint32_t sampler;
    uint32_t dimensions; /* the coordinate after these is an array's layer */
    union {
        int32_t integer[4];
        float real[4];
    } coordinates;
};

/* Host functions. The first takes real coordinates, and the others integers. */
void image_sample(const struct kernel_launch *launch, void *request);
void image_read(const struct kernel_launch *launch, void *request);
void image_write(const struct kernel_launch *launch, void *request);

/* What each of them would touch, for checked mode. */
check_pixel_finder image_find_sampled, image_find_read, image_find_written;

#endif
