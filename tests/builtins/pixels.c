/* Pixel formats: sizes, channel orders, and conversions in every rounding mode of the host. */
#include "common/pixel.h"
#include "tests/check.h"

#include <CL/cl.h>
#include <fenv.h>
#include <math.h>

static uint32_t encoded(uint32_t order, uint32_t type, union pixel_color color) {
    uint32_t pixel[4] = {0};
    pixel_encode((struct pixel_format){order, type}, color, pixel);
    return pixel[0];
}

static void test_sizes(void) {
    CHECK_EQUAL(pixel_size((struct pixel_format){CL_RGBA, CL_FLOAT}), 16);
    CHECK_EQUAL(pixel_size((struct pixel_format){CL_RGB, CL_UNORM_SHORT_565}), 2);
    CHECK_EQUAL(pixel_size((struct pixel_format){CL_RGB, CL_UNORM_INT8}), 0);
    CHECK_EQUAL(pixel_size((struct pixel_format){CL_BGRA, CL_FLOAT}), 0);
    CHECK_EQUAL(pixel_size((struct pixel_format){CL_LUMINANCE, CL_SIGNED_INT8}), 0);
    CHECK_EQUAL(pixel_size((struct pixel_format){0, CL_FLOAT}), 0);
    CHECK_EQUAL(pixel_size((struct pixel_format){CL_R, UINT32_MAX}), 0);
    CHECK(!pixel_format_is_supported((struct pixel_format){CL_Rx, CL_FLOAT}));
}

static void test_encoding(void) {
    union pixel_color reals = {.real = {1, 0.5F, -0.25F, NAN}};
    CHECK_EQUAL(encoded(CL_RGBA, CL_UNORM_INT8, reals), 0x000080ff);
    CHECK_EQUAL(encoded(CL_BGRA, CL_UNORM_INT8, reals), 0x00ff8000);
    CHECK_EQUAL(encoded(CL_ARGB, CL_SNORM_INT8, reals), 0xe0407f00);
    CHECK_EQUAL(encoded(CL_RGB, CL_UNORM_SHORT_565, reals), 31 << 11 | 32 << 5);
    CHECK_EQUAL(encoded(CL_RGB, CL_UNORM_INT_101010, reals), 1023 << 20 | 512 << 10);
    CHECK_EQUAL(encoded(CL_RG, CL_HALF_FLOAT, reals), 0x38003c00);
    CHECK_EQUAL(encoded(CL_RG, CL_HALF_FLOAT, (union pixel_color){.real = {65520, 0x3p-25F}}),
                0x00027c00);
    union pixel_color integers = {.integer = {300, -300, -5, 7}};
    CHECK_EQUAL(encoded(CL_RGBA, CL_SIGNED_INT8, integers), 0x07fb807f);
    CHECK_EQUAL(encoded(CL_RA, CL_UNSIGNED_INT8, integers), 0x07ff);
}

static void test_decoding(void) {
    const unsigned char pixel[] = {0x80};
    union pixel_color color =
        pixel_decode((struct pixel_format){CL_LUMINANCE, CL_UNORM_INT8}, pixel);
    CHECK(color.real[0] == 0x1.010102p-1F && color.real[2] == color.real[0] && color.real[3] == 1);
    color = pixel_decode((struct pixel_format){CL_INTENSITY, CL_SNORM_INT8}, pixel);
    CHECK(color.real[0] == -1 && color.real[3] == -1);
    color = pixel_decode((struct pixel_format){CL_R, CL_SIGNED_INT8}, pixel);
    CHECK(color.integer[0] == -128 && color.integer[1] == 0 && color.integer[3] == 1);
}

/* The values avoid what cannot come back: NaNs, padding bits and the lowest SNORM. */
static void test_round_trips(void) {
    struct pixel_format formats[128];
    size_t count = pixel_supported_formats(formats, COUNT_OF(formats));
    CHECK_EQUAL(count, 83);
    for (size_t i = 0; i < count; i++) {
        for (unsigned value = 0; value < 1024; value++) {
            unsigned char pixel[PIXEL_MAX_SIZE], again[PIXEL_MAX_SIZE];
            for (unsigned j = 0; j < PIXEL_MAX_SIZE; j++)
                pixel[j] = (unsigned char)((value * 37 + j * 11 + value / 64 * j) % 64);
            pixel_encode(formats[i], pixel_decode(formats[i], pixel), again);
            CHECK(memcmp(pixel, again, pixel_size(formats[i])) == 0);
        }
    }
}

int main(void) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    test_sizes();
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        fesetround(modes[i]);
        test_encoding();
        test_decoding();
        test_round_trips();
    }
    return 0;
}
