/* Images: their shapes, as the host's calls address them. */
#ifndef MANYCL_RUNTIME_OBJECTS_IMAGE_H
#define MANYCL_RUNTIME_OBJECTS_IMAGE_H

#include "common/pixel.h"
#include "runtime/objects/box.h"
#include "runtime/objects/memory.h"

/* Whether the type has slices or layers, and so a slice pitch. */
bool image_has_slices(cl_mem_object_type type);

static inline struct pixel_format image_format_of(cl_mem image) {
    return (struct pixel_format){image->image.channel_order, image->image.channel_type};
}

#endif
