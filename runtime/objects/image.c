/* Creating and describing images. */
#include "runtime/objects/image.h"

#include "runtime/info.h"

enum { MOST_FORMATS = 256 };

/* `size_limit` is for width, height and depth alike. */
static const struct shape {
    cl_mem_object_type type;
    unsigned dimensions;
    bool is_array;
    size_t size_limit;
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE2D, 2, false, DEVICE_IMAGE_2D_SIZE},
    {CL_MEM_OBJECT_IMAGE3D, 3, false, DEVICE_IMAGE_3D_SIZE},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true, DEVICE_IMAGE_2D_SIZE},
    {CL_MEM_OBJECT_IMAGE1D, 1, false, DEVICE_IMAGE_2D_SIZE},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, true, DEVICE_IMAGE_2D_SIZE},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false, 0},
};

static const struct shape *find_shape(cl_mem_object_type type) {
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
        if (shape->type == type)
            return shape;
    return NULL;
}

bool image_has_slices(cl_mem_object_type type) {
    const struct shape *shape = find_shape(type);
    return shape->is_array || shape->dimensions == 3;
}

static bool read_format(const cl_image_format *given, struct kernel_image *image) {
    if (!REQUIRE(given, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is null"))
        return false;
    struct pixel_format format = {given->image_channel_order, given->image_channel_data_type};
    image->channel_order = format.order;
    image->channel_type = format.type;
    image->pixel_size = (uint32_t)pixel_size(format);
    return REQUIRE(image->pixel_size > 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                   "image_format (0x%X, 0x%X) is not a format", format.order, format.type) &&
           REQUIRE(pixel_format_is_supported(format), CL_IMAGE_FORMAT_NOT_SUPPORTED,
                   "image_format (0x%X, 0x%X) is not supported", format.order, format.type);
}

static bool read_size(bool is_used, size_t given, size_t limit, const char *name, uint32_t *size) {
    *size = is_used ? (uint32_t)given : 1;
    return !is_used || REQUIRE(given >= 1 && given <= limit, CL_INVALID_IMAGE_SIZE,
                               "%s is %zu, not from 1 to %zu", name, given, limit);
}

static bool read_sizes(cl_context context, const cl_image_desc *description,
                       const struct shape *shape, struct kernel_image *image) {
    size_t limit =
        shape->size_limit ? shape->size_limit : image_buffer_size(context->largest_allocation);
    return read_size(true, description->image_width, limit, "image_width", &image->width) &&
           read_size(shape->dimensions >= 2, description->image_height, limit, "image_height",
                     &image->height) &&
           read_size(shape->dimensions == 3, description->image_depth, limit, "image_depth",
                     &image->depth) &&
           read_size(shape->is_array, description->image_array_size, DEVICE_IMAGE_LAYERS,
                     "image_array_size", &image->layers);
}

static struct extent whole_extent(const struct kernel_image *image) {
    return (struct extent){(size_t)image->width * image->pixel_size, image->height,
                           (size_t)image->depth * image->layers};
}

static bool read_host_layout(cl_context context, const cl_image_desc *description,
                             const struct kernel_image *image, cl_int invalid_code,
                             struct box *host) {
    struct extent extent = whole_extent(image);
    size_t row_pitch = description->image_row_pitch, limit = context->largest_allocation;
    size_t slice_pitch =
        image_has_slices(description->image_type) ? description->image_slice_pitch : 0;
    host->row_pitch = row_pitch ? row_pitch : extent.width;
    host->slice_pitch = slice_pitch ? slice_pitch : host->row_pitch * extent.rows;
    return REQUIRE(host->start || description->buffer || (!row_pitch && !slice_pitch), invalid_code,
                   "a pitch is given without host_ptr") &&
           REQUIRE(host->row_pitch >= extent.width && host->row_pitch <= limit &&
                       host->row_pitch % image->pixel_size == 0,
                   invalid_code, "image_row_pitch %zu does not suit rows of %zu bytes", row_pitch,
                   extent.width) &&
           REQUIRE(host->slice_pitch >= host->row_pitch * extent.rows && slice_pitch <= limit &&
                       host->slice_pitch % host->row_pitch == 0,
                   invalid_code, "image_slice_pitch %zu does not suit %zu rows of %zu bytes",
                   slice_pitch, extent.rows, host->row_pitch);
}

static cl_mem create_on_buffer(cl_context context, cl_mem_flags flags, cl_mem buffer, size_t size) {
    bool valid =
        REQUIRE(is_buffer(buffer) && buffer->context == context, CL_INVALID_IMAGE_DESCRIPTOR,
                "the buffer in image_desc is not a buffer of the context") &&
        inherit_memory_flags(buffer, &flags) &&
        REQUIRE(size <= buffer->size, CL_INVALID_IMAGE_SIZE,
                "the image takes %zu bytes, but its buffer has %zu", size, buffer->size);
    return valid ? memory_create_view(buffer, CL_MEM_OBJECT_IMAGE1D_BUFFER, flags, 0, size) : NULL;
}

/* Kernels can read and write images of every format, so the flag that asks for that is spare. */
static bool check_image_flags(cl_mem_flags flags) {
    cl_mem_flags spare = has_version_3_0() ? CL_MEM_KERNEL_READ_AND_WRITE : 0;
    return check_memory_flags(flags & ~spare);
}

/* The older calls have another error code for bad pitches. */
static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host_ptr, cl_int bad_pitch) {
    struct kernel_image layout = {0};
    struct box host = {.start = host_ptr};
    cl_mem_object_type type = description->image_type;
    if (!check_context(context) || !require_images(context) || !check_image_flags(flags) ||
        !read_format(format, &layout) ||
        !read_sizes(context, description, find_shape(type), &layout) ||
        !check_host_pointer(flags, host_ptr) ||
        !read_host_layout(context, description, &layout, bad_pitch, &host))
        return NULL;

    struct extent extent = whole_extent(&layout);
    struct box box = flags & CL_MEM_USE_HOST_PTR ? host : packed_box(NULL, extent);
    size_t size = box.slice_pitch * extent.slices;
    if (!REQUIRE(extent_size(extent) <= context->largest_allocation,
                 CL_MEM_OBJECT_ALLOCATION_FAILURE,
                 "the image takes %zu bytes, and CL_DEVICE_MAX_MEM_ALLOC_SIZE is %zu", size,
                 (size_t)context->largest_allocation))
        return NULL;
    cl_mem image =
        type == CL_MEM_OBJECT_IMAGE1D_BUFFER
            ? create_on_buffer(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE,
                               description->buffer, size)
            : memory_create(context, type, flags, size, host_ptr);
    if (!image)
        return NULL;
    image->image = layout;
    image->image.pixels = box.start = image->data;
    image->image.row_pitch = box.row_pitch;
    image->image.slice_pitch = box.slice_pitch;
    if (flags & CL_MEM_COPY_HOST_PTR || (image->mirror && !image->parent))
        box_copy(box, host, extent);
    return image;
}

static bool check_description(const cl_image_desc *description) {
    return REQUIRE(description, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is null") &&
           REQUIRE(find_shape(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
                   "image_type in image_desc is 0x%X", description->image_type) &&
           REQUIRE(!description->num_mip_levels && !description->num_samples,
                   CL_INVALID_IMAGE_DESCRIPTOR, "image_desc asks for mip levels or samples") &&
           REQUIRE(!description->buffer || description->image_type != CL_MEM_OBJECT_IMAGE2D ||
                       !has_version_3_0(),
                   CL_INVALID_OPERATION,
                   "the devices cannot make a 2D image from another object") &&
           REQUIRE(!description->buffer || description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER,
                   CL_INVALID_IMAGE_DESCRIPTOR, "image_desc has a buffer, but its type takes none");
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret) {
    begin_call(__func__);
    cl_mem image = NULL;
    if (check_context(context) && require_version_1_2() && check_description(image_desc))
        image = create_image(context, flags, image_format, image_desc, host_ptr,
                             CL_INVALID_IMAGE_DESCRIPTOR);
    return call_result(image, errcode_ret);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret) {
    begin_call(__func__);
    cl_mem image = NULL;
    if (require_version_3_0() && check_context(context) && check_memory_properties(properties) &&
        check_description(image_desc))
        image = create_image(context, flags, image_format, image_desc, host_ptr,
                             CL_INVALID_IMAGE_DESCRIPTOR);
    if (image)
        image->has_properties = properties != NULL;
    return call_result(image, errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode_ret) {
    begin_call(__func__);
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = image_width,
                                 .image_height = image_height,
                                 .image_row_pitch = image_row_pitch};
    return call_result(
        create_image(context, flags, image_format, &description, host_ptr, CL_INVALID_IMAGE_SIZE),
        errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode_ret) {
    begin_call(__func__);
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                                 .image_width = image_width,
                                 .image_height = image_height,
                                 .image_depth = image_depth,
                                 .image_row_pitch = image_row_pitch,
                                 .image_slice_pitch = image_slice_pitch};
    cl_mem image = NULL;
    if (check_context(context) &&
        REQUIRE(image_depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth is less than 2"))
        image = create_image(context, flags, image_format, &description, host_ptr,
                             CL_INVALID_IMAGE_SIZE);
    return call_result(image, errcode_ret);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint num_entries,
                                  cl_image_format *image_formats, cl_uint *num_image_formats) {
    begin_call(__func__);
    bool is_in_1_1 = image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE3D;
    if (!check_context(context) || !check_image_flags(flags) ||
        !REQUIRE(find_shape(image_type) && (is_in_1_1 || has_version_1_2()), CL_INVALID_VALUE,
                 "image_type is 0x%X", image_type) ||
        !REQUIRE(num_entries > 0 || !image_formats, CL_INVALID_VALUE, "num_entries is 0"))
        return call_status();
    struct pixel_format formats[MOST_FORMATS];
    size_t count = context->has_images
                       ? smaller_of(pixel_supported_formats(formats, MOST_FORMATS), MOST_FORMATS)
                       : 0;
    for (size_t i = 0; image_formats && i < count && i < num_entries; i++)
        image_formats[i] = (cl_image_format){formats[i].order, formats[i].type};
    if (num_image_formats)
        *num_image_formats = (cl_uint)count;
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!REQUIRE(is_image(image), CL_INVALID_MEM_OBJECT, "image is not an image") ||
        !check_query_version(query))
        return call_status();
    const struct shape *shape = find_shape(image->type);
    const struct kernel_image *layout = &image->image;
    cl_image_format format = {layout->channel_order, layout->channel_type};
    switch (param_name) {
    case CL_IMAGE_FORMAT: return answer_bytes(query, &format, sizeof format);
    case CL_IMAGE_ELEMENT_SIZE: return ANSWER(query, size_t, layout->pixel_size);
    case CL_IMAGE_ROW_PITCH: return ANSWER(query, size_t, layout->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return ANSWER(query, size_t, image_has_slices(image->type) ? layout->slice_pitch : 0);
    case CL_IMAGE_WIDTH: return ANSWER(query, size_t, layout->width);
    case CL_IMAGE_HEIGHT: return ANSWER(query, size_t, shape->dimensions > 1 ? layout->height : 0);
    case CL_IMAGE_DEPTH: return ANSWER(query, size_t, shape->dimensions > 2 ? layout->depth : 0);
    case CL_IMAGE_ARRAY_SIZE: return ANSWER(query, size_t, shape->is_array ? layout->layers : 0);
    case CL_IMAGE_BUFFER: return ANSWER(query, cl_mem, image->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return ANSWER(query, cl_uint, 0);
    default: return answer_unknown(query);
    }
}
