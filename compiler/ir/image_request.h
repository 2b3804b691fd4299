/* What the host call of an image function takes. builtins/library/images.cl has the same struct. */
#ifndef MANYCL_COMPILER_IR_IMAGE_REQUEST_H
#define MANYCL_COMPILER_IR_IMAGE_REQUEST_H

#include "abi/kernel.h"
#include "common/pixel.h"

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

/* Real coordinates are cut to this size, which is far outside any image and still fits an int. */
#define FARTHEST_COORDINATE 0x1p30F

#endif
