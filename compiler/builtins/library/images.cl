/* Image functions. They fill in a request for a host function of sampling.c. */

struct image_request {
    uint4 color;
    global void *image;
    uint sampler, dimensions;
    coordtype coordinates;
};

resulttype read_at_integers(imagetype image, sampler_t sampler, coordtype coordinates) {
    struct image_request request = {(uint4)0, (global void *)image, (uint)sampler, DIMENSIONS,
                                    coordinates};
    __image_read((void *)&request);
    return as_resulttype(request.color);
}

resulttype read_at_reals(imagetype image, sampler_t sampler, lasttype coordinates) {
    struct image_request request = {(uint4)0, (global void *)image, (uint)sampler, DIMENSIONS,
                                    as_coordtype(coordinates)};
    __image_sample((void *)&request);
    return as_resulttype(request.color);
}

resulttype read_without_sampler(imagetype image, coordtype coordinates) {
    struct image_request request = {(uint4)0, (global void *)image, 0, DIMENSIONS, coordinates};
    __image_read((void *)&request);
    return as_resulttype(request.color);
}

void write_image(imagetype image, coordtype coordinates, lasttype color) {
    struct image_request request = {as_uint4(color), (global void *)image, 0, DIMENSIONS,
                                    coordinates};
    __image_write((void *)&request);
}

resulttype get_image_dim(imagetype image) {
#if DIMENSIONS == 2
    return (int2)(get_image_width(image), get_image_height(image));
#else
    return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0);
#endif
}
