/* What a built-in counts as, for the timing model: the operations of its definition, in its own
 * precision, whatever its body here does for accuracy or for the host. */
#include "compiler/ir/operation_kind.h"

#include "compiler/builtins/table.h"

/* Operations for each component of the built-in's type, and once for all of them. A square root is
 * a division. */
static const struct price_row {
    const char *names;
    struct {
        uint8_t plain, divide, function, multiply;
    } each, once;
} prices[] = {
    {" log1p sinpi cospi tanpi asinpi acospi atanpi atan2pi sinh cosh asinh acosh erf erfc tgamma "
     "lgamma lgamma_r ",
     .each = {.function = 1}},
    {" pow powr native_powr half_powr __relaxed_pow pown rootn ",
     .each = {.plain = 1, .function = 2}},
    {" sincos __relaxed_sincos ", .each = {.function = 2}},
    {" native_divide ", .each = {.divide = 1}},
    {" rsqrt half_rsqrt native_rsqrt ", .each = {.divide = 2}},
    {" fmod remainder remquo ", .each = {.plain = 2, .divide = 1}},
    {" smoothstep ", .each = {.plain = 7, .divide = 1}},
    {" fmin fmax min max abs clz ctz popcount select convert_ isequal isnotequal isless "
     "islessequal isgreater isgreaterequal isnan islessgreater isordered isunordered isfinite "
     "isinf "
     "isnormal signbit any all vload_half vloada_half vstore_half vstorea_half dot ",
     .each = {.plain = 1}},
    {" clamp mix fdim fract modf frexp abs_diff hadd upsample cross ", .each = {.plain = 2}},
    {" minmag maxmag nextafter add_sat sub_sat rhadd bitselect ", .each = {.plain = 3}},
    {" mul_hi ", .each = {.multiply = 1}},
    {" mad24 mad_hi ", .each = {.plain = 1, .multiply = 1}},
    {" mad_sat ", .each = {.plain = 3, .multiply = 1}},
    {" length fast_length ", .each = {.plain = 1}, .once = {.divide = 1}},
    {" distance fast_distance ", .each = {.plain = 2}, .once = {.divide = 1}},
    {" normalize fast_normalize ", .each = {.plain = 2}, .once = {.divide = 2}},
    /* Only their calls, copies and barriers count. */
    {" read_imagef read_imagei read_imageui write_imagef write_imagei write_imageui "
     "async_work_group_copy async_work_group_strided_copy wait_group_events ",
     .each = {0}},
};

static const struct price_row *find_price(const struct builtin *builtin) {
    static const struct price_row one_operation = {"", .each = {.plain = 1}};
    size_t length = strlen(builtin->name);
    for (const struct price_row *row = prices; row < prices + COUNT_OF(prices); row++)
        for (const char *at = row->names; (at = strstr(at, builtin->name)); at++)
            if (at[-1] == ' ' && at[length] == ' ')
                return row;
    return !builtin->emit && builtin->traits & BY_COMPONENT ? &one_operation : NULL;
}

bool builtin_has_price(const struct builtin *builtin) {
    return find_price(builtin) != NULL;
}

uint64_t builtin_price(const struct builtin_overload *overload, unsigned components,
                       bool is_first) {
    const struct price_row *row = find_price(overload->builtin);
    struct builtin_choice choice = overload->choice;
    enum ir_type type = builtin_elements[choice.element].type;
    enum ir_type named = builtin_elements[choice.named_element].type;
    bool converts = overload->builtin->traits & NAMES_SATURATION;
    if (converts && (named == IR_F64 || !ir_is_float(type)))
        type = named;
    struct precision kinds = precision_of(type);
    unsigned plain = row->each.plain * components + row->once.plain * is_first;
    if (converts) /* between integers it is free, as a cast is */
        plain = components * (ir_is_float(type) + 2 * choice.saturates);
    return price_of(kinds.plain, plain) |
           price_of(kinds.divide, row->each.divide * components + row->once.divide * is_first)
               << PRICE_BITS |
           price_of(kinds.function, row->each.function * components) << 2 * PRICE_BITS |
           price_of(OPERATION_INTEGER_MULTIPLY, row->each.multiply * components) << 3 * PRICE_BITS;
}
