#include "tests/fuzz/mutate.h"

#include "common/hash.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PIECE = 1024, NEARBY = 160, TRIES = 24 };

/* Words that can often stand for each other, each between spaces. The numbers come first. */
static const char *const families[] = {
    " 0 1 2 3 4 7 8 16 31 32 33 63 64 127 128 255 256 1024 4096 4097 65535 65536 -1 2147483647 "
    "2147483648 4294967295 4294967296 9223372036854775807 0x80000000 0xffffffffffffffff 1u 1L "
    "0.0f -0.0f 0.5f 1.0f 1e38f 1e-45f 0.5 1e308 1e-300 NAN INFINITY INT_MIN LONG_MIN 'a' ",
    " char uchar short ushort int uint long ulong float double bool size_t half void ",
    " char2 uchar3 short4 ushort8 int2 int3 int4 uint4 int16 long2 ulong4 float2 float3 float4 "
    "float8 float16 double2 double4 ",
    " + - * / % << >> & | ^ && || < > <= >= == != ",
    " = += -= *= /= %= <<= >>= &= |= ^= ",
    " ++ -- ! ~ ",
    " global local constant private generic __global __local __constant const volatile static "
    "extern ",
    " if while switch ",
    " to_global to_local to_private get_fence ",
    " work_group_any work_group_reduce_add work_group_scan_exclusive_min ctz __builtin_bswap32 ",
    " break continue return ",
    " struct union enum ",
    " x y z w xy zyx wzyx lo hi even odd s0 s3 s01 sF ",
    " get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups "
    "get_global_offset ",
    " abs clz popcount sqrt rsqrt fabs floor rint sin tan exp log erf tgamma ilogb sign isnan any "
    "all length normalize as_int as_uint as_float as_double convert_int convert_float "
    "convert_uchar_sat convert_long_rtn convert_float_rtz convert_int4 convert_float4 ",
    " min max add_sat sub_sat hadd mul_hi mul24 rotate upsample abs_diff fmin fmod pow pown ldexp "
    "step dot cross shuffle nextafter isless vload2 vload4 vload_half frexp sincos ",
    " clamp mad fma mix select bitselect mad_sat mad24 smoothstep shuffle2 remquo vstore3 vstore4 "
    "vstore_half ",
    " atomic_add atomic_sub atomic_xchg atomic_min atomic_max atomic_or atom_add ",
    " define undef ifdef ifndef elif else endif include line pragma error ",
    " true false null ",
};

/* In these, @ is what was there and $ is a word from nearby. */
static const char *const expressions[] = {
    "(@ + $)",
    "(@ * $)",
    "(@ / $)",
    "(@ >> $)",
    "(@ & 3)",
    "(@ < $)",
    "($ ? @ : $)",
    "(@ ?: $)",
    "_Generic($, int: @, default: $)",
    "__builtin_expect(@, 0)",
    "($ && @)",
    "($, @)",
    "(-@)",
    "(char)@",
    "(long)@",
    "(float)@",
    "(int4)(@).y",
    "min(@, $)",
    "abs(@)",
    "(*&@)",
    "@++",
    "@[$]",
    "sizeof(@)",
    "({ if ($) return; @; })",
    "(@ + get_local_id(0))",
    "(@ * get_global_id(1))",
    "(@ = $)",
    "@ ## $",
    "@ __attribute__((aligned(64)))",
};

static const char *const statements[] = {
    "if ($) {@}",
    "if (get_local_id(0) & 1) {@} else {$ = $;}",
    "if (get_group_id(0)) {@}",
    "for (int n = 0; n < 3; n++) {@}",
    "for (int n = get_global_id(0); n < $; n += 4) {@}",
    "while ($) {@ if ($) break;}",
    "do {if ($) continue; @} while ($);",
    "for (;;) {@}",
    "switch ((int)$) {case 1: @ case 2: break; default: @}",
    "@ if ($) return;",
    "@ if ($) break;",
    "@ barrier(CLK_LOCAL_MEM_FENCE);",
    "here: @",
    "@ if ($) goto here;",
    "@ $ = $;",
    "case 9: @",
    "case 10 ... 20: @",
    "@ __builtin_memcpy(&$, &$, 4);",
    "{int a[8] = {$}; a[$ & 7] += $; @ $ = a[$ & 7];}",
    "@ printf(\"%d %v2hlf %s\", $, $, \"\");",
    "\n#define $($, ...) $ __VA_ARGS__ #$\n@",
    "\n#if defined $ || $\n@\n#endif\n",
    "\n#line 7 \"$\"\n@",
    "\n#include \"header.h\"\nTWICE(@)",
    "\n#pragma once\n@",
};

struct span {
    const char *start;
    size_t size;
};

static size_t below(struct mutation *mutation, size_t limit) {
    mutation->random += 0x9e3779b97f4a7c15U;
    return limit ? hash_word(hash_word(0, mutation->random), 0) % limit : 0;
}

static size_t offset_of(const struct mutation *mutation, struct span span) {
    return (size_t)(span.start - mutation->data);
}

/* Nothing happens if the result would not fit. `text` may lie within the input. */
static void replace(struct mutation *mutation, struct span old, struct span text) {
    char copy[LONGEST_PIECE], *at = mutation->data + offset_of(mutation, old);
    if (text.size > sizeof copy || mutation->size - old.size + text.size > mutation->capacity)
        return;
    memcpy(copy, text.start, text.size);
    memmove(at + text.size, at + old.size, mutation->size - offset_of(mutation, old) - old.size);
    memcpy(at, copy, text.size);
    mutation->size += text.size - old.size;
}

enum character_kind { OTHER, WORD, OPERATOR };

static enum character_kind kind_of(char c) {
    if (isalnum((unsigned char)c) || c == '_')
        return WORD;
    return c && strchr("+-*/%<>&|^=!~", c) ? OPERATOR : OTHER;
}

/* The word, number or operator at a place, or else nothing. */
static struct span lexeme_at(const struct mutation *mutation, size_t at) {
    const char *data = mutation->data;
    enum character_kind kind = at < mutation->size ? kind_of(data[at]) : OTHER;
    size_t start = smaller_of(at, mutation->size), end = start;
    while (kind != OTHER && start > 0 && kind_of(data[start - 1]) == kind)
        start--;
    bool is_number = kind == WORD && isdigit((unsigned char)data[start]);
    while (kind != OTHER && end < mutation->size &&
           (kind_of(data[end]) == kind || (is_number && data[end] == '.')))
        end++;
    return (struct span){data + start, end - start};
}

static const char *family_of(struct span word) {
    for (size_t i = 0; i < COUNT_OF(families) && word.size; i++)
        for (const char *space = families[i]; space[1]; space = strchr(space + 1, ' '))
            if (strncmp(space + 1, word.start, word.size) == 0 && space[1 + word.size] == ' ')
                return families[i];
    return word.size && isdigit((unsigned char)*word.start) ? families[0] : NULL;
}

static struct span member_of(struct mutation *mutation, const char *family) {
    const char *start = family + 1 + below(mutation, strlen(family) - 1);
    while (start[-1] != ' ')
        start--;
    return (struct span){start, strcspn(start, " ")};
}

/* A number, or a short name that is not called: with luck, a variable. */
static bool is_value(const struct mutation *mutation, struct span word) {
    size_t end = offset_of(mutation, word) + word.size;
    if (!word.size || kind_of(*word.start) != WORD || end == mutation->size)
        return false;
    const char *family = family_of(word);
    return (!family || family == families[0]) && !strchr("([", mutation->data[end]);
}

static struct span value_near(struct mutation *mutation, size_t at) {
    for (unsigned i = 0; i < TRIES; i++) {
        struct span word = lexeme_at(mutation, at - below(mutation, smaller_of(at, NEARBY)));
        if (is_value(mutation, word))
            return word;
    }
    return (struct span){mutation->data + at, 0};
}

static struct span any_value(struct mutation *mutation) {
    return value_near(mutation, below(mutation, mutation->size));
}

/* From just after one semicolon or brace to just after the next, or else a line. */
static struct span any_statement(struct mutation *mutation, const char *data, size_t size) {
    const char *stops = below(mutation, 8) && memchr(data, ';', size) ? ";{}" : "\n,";
    size_t start = below(mutation, size), end = start;
    while (start > 0 && !strchr(stops, data[start - 1]))
        start--;
    while (end < size && !strchr(stops, data[end]))
        end++;
    return (struct span){data + start, end - start + (end < size && !strchr("{}", data[end]))};
}

static void expand(struct mutation *mutation, struct span old, const char *pattern) {
    char text[LONGEST_PIECE];
    size_t size = 0, end = offset_of(mutation, old) + old.size;
    for (; *pattern; pattern++) {
        struct span piece = *pattern == '@'   ? old
                            : *pattern == '$' ? value_near(mutation, end)
                                              : (struct span){pattern, 1};
        if (size + piece.size > sizeof text)
            return;
        memcpy(text + size, piece.start, piece.size);
        size += piece.size;
    }
    replace(mutation, old, (struct span){text, size});
}

static void swap_within_family(struct mutation *mutation) {
    for (unsigned i = 0; i < TRIES; i++) {
        struct span word = lexeme_at(mutation, below(mutation, mutation->size));
        const char *family = family_of(word);
        if (family) {
            replace(mutation, word, member_of(mutation, family));
            return;
        }
    }
}

static void swap_value(struct mutation *mutation) {
    struct span old = any_value(mutation);
    if (below(mutation, 2))
        expand(mutation, old, "$");
    else
        replace(mutation, old, member_of(mutation, families[0]));
}

static void wrap_value(struct mutation *mutation) {
    struct span old = any_value(mutation);
    expand(mutation, old, expressions[below(mutation, COUNT_OF(expressions))]);
}

static void wrap_statement(struct mutation *mutation) {
    struct span old = any_statement(mutation, mutation->data, mutation->size);
    expand(mutation, old, statements[below(mutation, COUNT_OF(statements))]);
}

static void drop_statement(struct mutation *mutation) {
    expand(mutation, any_statement(mutation, mutation->data, mutation->size), "");
}

static void borrow_statement(struct mutation *mutation) {
    struct span place = {any_statement(mutation, mutation->data, mutation->size).start, 0};
    replace(mutation, place, any_statement(mutation, mutation->donor, mutation->donor_size));
}

static void change_bytes(struct mutation *mutation) {
    size_t at = below(mutation, mutation->size);
    struct span old = {mutation->data + at, 0};
    old.size = smaller_of(below(mutation, 3), mutation->size - at);
    char byte = (char)below(mutation, 256);
    replace(mutation, old, (struct span){&byte, below(mutation, 4) != 0});
}

void mutate(struct mutation *mutation) {
    static void (*const changes[])(struct mutation *) = {
        swap_within_family, swap_within_family, swap_value,     wrap_value,       wrap_value,
        wrap_statement,     wrap_statement,     drop_statement, borrow_statement, change_bytes};
    changes[below(mutation, COUNT_OF(changes))](mutation);
}
