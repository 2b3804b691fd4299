/* Addressing and filtering, by the formulas of sections 8.2 and 8.4 of the specification.
 *
 * Where the result is undefined, nothing outside the image is touched: reads go to the edge, and
 * writes are dropped. */
#include "compiler/builtins/sampling.h"

#include <math.h>

enum { BORDER = -1 };

static struct pixel_format format_of(const struct kernel_image *image) {
    return (struct pixel_format){image->channel_order, image->channel_type};
}

static int32_t extent_of(const struct kernel_image *image, unsigned dimension) {
    return (int32_t)(dimension == 0 ? image->width : dimension == 1 ? image->height : image->depth);
}

static int32_t to_edge(int32_t index, int32_t size) {
    return index < 0 ? 0 : index >= size ? size - 1 : index;
}

/* `place` is the column, the row, and the slice or layer. */
static void *pixel_at(const struct kernel_image *image, const int32_t place[3]) {
    return (char *)image->pixels + (size_t)place[0] * image->pixel_size +
           (size_t)place[1] * image->row_pitch + (size_t)place[2] * image->slice_pitch;
}

static bool is_border(const int32_t place[3]) {
    return place[0] == BORDER || place[1] == BORDER || place[2] == BORDER;
}

/* The border colour is that of a pixel of zeros: opaque only if the format has no alpha. */
static union pixel_color color_at(const struct kernel_image *image, const int32_t place[3]) {
    static const unsigned char zeros[PIXEL_MAX_SIZE];
    return pixel_decode(format_of(image), is_border(place) ? zeros : pixel_at(image, place));
}

static int32_t address(uint32_t sampler, int32_t index, int32_t size) {
    if (index >= 0 && index < size)
        return index;
    switch (sampler & KERNEL_SAMPLER_ADDRESS_MASK) {
    case KERNEL_SAMPLER_ADDRESS_CLAMP: return BORDER;
    case KERNEL_SAMPLER_ADDRESS_REPEAT: return (index % size + size) % size;
    default: return to_edge(index, size);
    }
}

/* Rounds down to an index. Anything far outside, or not a number, stays outside. */
static int32_t index_below(float position) {
    if (!(position > -FARTHEST_COORDINATE && position < FARTHEST_COORDINATE))
        return (int32_t)(position > 0 ? FARTHEST_COORDINATE : -FARTHEST_COORDINATE);
    int32_t truncated = (int32_t)position;
    return truncated - ((float)truncated > position);
}

static float unnormalize(uint32_t sampler, float coordinate, int32_t size) {
    if (!(sampler & KERNEL_SAMPLER_NORMALIZED))
        return coordinate;
    uint32_t mode = sampler & KERNEL_SAMPLER_ADDRESS_MASK;
    if (mode == KERNEL_SAMPLER_ADDRESS_REPEAT)
        coordinate = isfinite(coordinate) ? coordinate - floorf(coordinate) : 0;
    else if (mode == KERNEL_SAMPLER_ADDRESS_MIRRORED_REPEAT)
        coordinate = fabsf(coordinate - 2 * rintf(coordinate / 2));
    return coordinate * (float)size;
}

/* Finds the pixels on either side of a position, and returns how far it is towards the second. */
static float find_neighbours(const struct image_request *request, unsigned dimension,
                             float position, int32_t indices[2]) {
    float from_center = position - 0.5F;
    int32_t below = index_below(from_center), size = extent_of(request->image, dimension);
    indices[0] = address(request->sampler, below, size);
    indices[1] = address(request->sampler, below + 1, size);
    return from_center - floorf(from_center);
}

/* Blends the two, four or eight pixels around a position. */
static union pixel_color filter(const struct image_request *request, const float position[3],
                                int32_t place[3]) {
    int32_t indices[3][2];
    float weights[3][2];
    for (unsigned i = 0; i < request->dimensions; i++) {
        weights[i][1] = find_neighbours(request, i, position[i], indices[i]);
        weights[i][0] = 1 - weights[i][1];
    }
    union pixel_color blend = {
        .real = {-0.0F, -0.0F, -0.0F, -0.0F}}; /* adding to -0 changes nothing */
    for (unsigned corner = 0; corner < 1U << request->dimensions; corner++) {
        float weight = 1;
        for (unsigned i = 0; i < request->dimensions; i++) {
            place[i] = indices[i][corner >> i & 1];
            weight *= weights[i][corner >> i & 1];
        }
        union pixel_color color = color_at(request->image, place);
        for (unsigned i = 0; i < 4; i++)
            blend.real[i] += weight * color.real[i];
    }
    return blend;
}

static inline void place_of_reals(const struct image_request *request, float position[3],
                                  int32_t place[3]) {
    const struct kernel_image *image = request->image;
    const float *coordinates = request->coordinates.real;
    if (image->layers > 1)
        place[2] =
            to_edge(index_below(rintf(coordinates[request->dimensions])), (int32_t)image->layers);
    for (unsigned i = 0; i < request->dimensions; i++) {
        position[i] = unnormalize(request->sampler, coordinates[i], extent_of(image, i));
        place[i] = address(request->sampler, index_below(position[i]), extent_of(image, i));
    }
}

void image_sample(const struct kernel_launch *launch, void *untyped_request) {
    (void)launch;
    struct image_request *request = untyped_request;
    float position[3] = {0};
    int32_t place[3] = {0};
    place_of_reals(request, position, place);
    bool is_linear = request->sampler & KERNEL_SAMPLER_FILTER_LINEAR;
    request->color = is_linear ? filter(request, position, place) : color_at(request->image, place);
}

/* Returns whether the coordinates were inside the image. */
static bool place_of_integers(const struct image_request *request, int32_t place[3]) {
    const struct kernel_image *image = request->image;
    const int32_t *coordinates = request->coordinates.integer;
    bool is_inside = true;
    if (image->layers > 1)
        place[2] = to_edge(coordinates[request->dimensions], (int32_t)image->layers);
    for (unsigned i = 0; i < request->dimensions; i++) {
        place[i] = address(request->sampler, coordinates[i], extent_of(image, i));
        is_inside &= coordinates[i] >= 0 && place[i] == coordinates[i];
    }
    return is_inside;
}

void image_read(const struct kernel_launch *launch, void *untyped_request) {
    (void)launch;
    struct image_request *request = untyped_request;
    int32_t place[3] = {0};
    place_of_integers(request, place);
    request->color = color_at(request->image, place);
}

void image_write(const struct kernel_launch *launch, void *untyped_request) {
    (void)launch;
    const struct image_request *request = untyped_request;
    int32_t place[3] = {0};
    if (place_of_integers(request, place))
        pixel_encode(format_of(request->image), request->color, pixel_at(request->image, place));
}

/* For checked mode */

static void add_pixel(struct check_pixels *pixels, const int32_t place[3]) {
    if (!is_border(place))
        pixels->addresses[pixels->count++] = pixel_at(pixels->image, place);
}

/* Initialises `pixels`. Indices outside the image are a fault unless the sampler has an addressing
 * mode. */
static void check_bounds(const struct image_request *request, const int32_t indices[3],
                         struct check_pixels *pixels) {
    *pixels = (struct check_pixels){.image = request->image};
    for (unsigned i = 0; i < request->dimensions; i++) {
        pixels->place[i] = indices[i];
        pixels->is_outside |= !(request->sampler & KERNEL_SAMPLER_ADDRESS_MASK) &&
                              (indices[i] < 0 || indices[i] >= extent_of(request->image, i));
    }
}

void image_find_sampled(const void *untyped_request, struct check_pixels *pixels) {
    const struct image_request *request = untyped_request;
    float position[3] = {0};
    int32_t place[3] = {0}, nearest[3], indices[3][2];
    place_of_reals(request, position, place);
    for (unsigned i = 0; i < 3; i++)
        nearest[i] = index_below(position[i]);
    check_bounds(request, nearest, pixels);
    unsigned blended = request->sampler & KERNEL_SAMPLER_FILTER_LINEAR ? request->dimensions : 0;
    for (unsigned i = 0; i < blended; i++)
        find_neighbours(request, i, position[i], indices[i]);
    for (unsigned corner = 0; corner < 1U << blended; corner++) {
        for (unsigned i = 0; i < blended; i++)
            place[i] = indices[i][corner >> i & 1];
        add_pixel(pixels, place);
    }
}

void image_find_read(const void *untyped_request, struct check_pixels *pixels) {
    const struct image_request *request = untyped_request;
    int32_t place[3] = {0};
    check_bounds(request, request->coordinates.integer, pixels);
    place_of_integers(request, place);
    add_pixel(pixels, place);
}

void image_find_written(const void *untyped_request, struct check_pixels *pixels) {
    _Static_assert(sizeof pixels->written >= PIXEL_MAX_SIZE, "a pixel must fit");
    const struct image_request *request = untyped_request;
    image_find_read(request, pixels);
    pixel_encode(format_of(request->image), request->color, pixels->written);
}
