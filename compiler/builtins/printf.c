/* printf (section 6.12.13), as a host function.
 *
 * Each conversion is checked against its argument and then handed to the C library, one component
 * at a time. A call's text is printed whole or not at all. A format that does not suit the
 * arguments makes the call return -1. */
#include "common/window.h"
#include "compiler/builtins/table.h"

#include <locale.h>
#include <string.h>

/* A field may fill the device's printf buffer, and text grows by doubling. */
enum { LARGEST_FIELD = 16 << 20, MEMORY_LIMIT = 8 * LARGEST_FIELD };

struct conversion {
    char flags[8];
    int field_width, precision; /* the precision is negative if absent */
    unsigned vector_width;
    unsigned bits; /* what the length modifier says, or 0 */
    char letter;
};

struct printer {
    struct arena arena;
    struct text text;
    const char *window, *format;
    const unsigned char *next_argument;
    uint32_t arguments_left;
};

/* Of a device's 32-bit pointer, only the low half counts. */
static const char *text_at(const char *window, const void *pointer) {
    if (!window)
        return pointer;
    return window_address(pointer) ? window + window_address(pointer) : NULL;
}

/* Returns the argument's words, or NULL if there are no more. */
static const unsigned char *take_argument(struct printer *printer,
                                          struct printf_argument *argument) {
    if (printer->arguments_left == 0)
        return NULL;
    printer->arguments_left--;
    memcpy(argument, printer->next_argument, sizeof *argument);
    const unsigned char *words = printer->next_argument + sizeof *argument;
    printer->next_argument = words + (size_t)argument->width * sizeof(uint64_t);
    return words;
}

static int parse_digits(struct printer *printer) {
    int number = 0;
    for (; *printer->format >= '0' && *printer->format <= '9'; printer->format++)
        if (number <= LARGEST_FIELD)
            number = number * 10 + (*printer->format - '0');
    return number;
}

/* A field width or precision: digits, or a star that takes an argument. */
static bool parse_amount(struct printer *printer, int *amount) {
    if (skip_prefix(&printer->format, "*")) {
        struct printf_argument argument;
        const unsigned char *word = take_argument(printer, &argument);
        if (!word)
            return false;
        memcpy(amount, word, sizeof *amount);
    } else {
        *amount = parse_digits(printer);
    }
    return *amount >= -LARGEST_FIELD && *amount <= LARGEST_FIELD;
}

static unsigned parse_length_modifier(struct printer *printer) {
    static const struct {
        const char *text;
        unsigned bits;
    } modifiers[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64}, {"z", 64}};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (skip_prefix(&printer->format, modifiers[i].text))
            return modifiers[i].bits;
    return 0;
}

static bool parse_conversion(struct printer *printer, struct conversion *conversion) {
    *conversion = (struct conversion){.precision = -1, .vector_width = 1};
    for (; *printer->format && strchr("-+ #0", *printer->format); printer->format++)
        if (!strchr(conversion->flags, *printer->format))
            conversion->flags[strlen(conversion->flags)] = *printer->format;
    if (!parse_amount(printer, &conversion->field_width))
        return false;
    if (skip_prefix(&printer->format, ".") && !parse_amount(printer, &conversion->precision))
        return false;
    if (skip_prefix(&printer->format, "v"))
        conversion->vector_width = (unsigned)parse_digits(printer);
    conversion->bits = parse_length_modifier(printer);
    conversion->letter = *printer->format++;
    return conversion->letter != '\0';
}

/* Prints the one value after `letter` with the conversion's flags, field width and precision. */
static void print_value(struct printer *printer, const struct conversion *conversion,
                        const char *length, char letter, ...) {
    struct text format = {.arena = &printer->arena};
    text_add(&format, "%");
    text_add(&format, conversion->flags);
    if (conversion->field_width != 0)
        text_format(&format, "%d", conversion->field_width);
    if (conversion->precision >= 0)
        text_format(&format, ".%d", conversion->precision);
    text_add(&format, length);
    text_append(&format, &letter, 1);
    va_list value;
    va_start(value, letter);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    text_format_list(&printer->text, format.data, value);
#pragma GCC diagnostic pop
    va_end(value);
}

static bool print_component(struct printer *printer, const struct conversion *conversion,
                            const struct printf_argument *argument, const unsigned char *word) {
    union {
        uint64_t bits;
        double real;
        const void *pointer;
    } value;
    memcpy(&value, word, sizeof value);
    if (argument->is_pointer && printer->window)
        value.bits = (uint32_t)value.bits;
    char letter = conversion->letter;
    bool is_real = !argument->is_pointer && (REALS >> argument->element & 1);
    unsigned bits = conversion->bits;
    if (bits == 0)
        bits = argument->width > 1 ? builtin_elements[argument->element].bits : 32;
    unsigned unused = 64 - bits;
    if (is_real != (strchr("fFeEgGaA", letter) != NULL))
        return false;
    if (is_real)
        print_value(printer, conversion, "", letter, value.real);
    else if (strchr("di", letter))
        print_value(printer, conversion, "ll", letter, (long long)(value.bits << unused) >> unused);
    else if (strchr("ouxX", letter))
        print_value(printer, conversion, "ll", letter,
                    (unsigned long long)(value.bits << unused >> unused));
    else if (letter == 'c')
        print_value(printer, conversion, "", letter, (int)(unsigned char)value.bits);
    else if (letter == 'p')
        print_value(printer, conversion, "", letter, value.pointer);
    else if (letter == 's' && argument->is_pointer && value.pointer)
        print_value(printer, conversion, "", letter, text_at(printer->window, value.pointer));
    else
        return false;
    return true;
}

static bool print_conversion(struct printer *printer) {
    struct conversion conversion;
    if (!parse_conversion(printer, &conversion))
        return false;
    struct printf_argument argument;
    const unsigned char *words = take_argument(printer, &argument);
    if (!words || argument.width != conversion.vector_width)
        return false;
    for (size_t i = 0; i < argument.width; i++) {
        text_add(&printer->text, i > 0 ? "," : "");
        if (!print_component(printer, &conversion, &argument, words + i * sizeof(uint64_t)))
            return false;
    }
    return true;
}

static bool print_all(struct printer *printer) {
    jmp_buf escape;
    printer->arena = (struct arena){.escape = &escape, .limit = MEMORY_LIMIT};
    printer->text = (struct text){.arena = &printer->arena};
    if (setjmp(escape) != 0)
        return false;
    do {
        size_t plain = strcspn(printer->format, "%");
        text_append(&printer->text, printer->format, plain);
        printer->format += plain;
        if (skip_prefix(&printer->format, "%%"))
            text_add(&printer->text, "%");
        else if (skip_prefix(&printer->format, "%") && !print_conversion(printer))
            return false;
    } while (*printer->format);
    return true;
}

static void host_printf(const struct kernel_launch *launch, void *untyped_request) {
    struct printf_request *request = untyped_request;
    request->result = -1;
    const char *format = text_at(launch->window, request->format);
    /* The decimal point must not follow the application's locale. */
    locale_t plain = format ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : (locale_t)0;
    if (!plain)
        return;
    locale_t previous = uselocale(plain);
    struct printer printer = {.window = launch->window,
                              .format = format,
                              .next_argument = (const unsigned char *)(request + 1),
                              .arguments_left = request->argument_count};
    if (print_all(&printer))
        request->result =
            launch->print(launch->print_state, printer.text.data, printer.text.length);
    arena_release(&printer.arena);
    uselocale(previous);
    freelocale(plain);
}

const struct ir_host_function builtin_printf = {"host_printf", .call = host_printf};
