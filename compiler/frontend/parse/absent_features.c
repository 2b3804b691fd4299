/* Names the feature that a program wants, where it would only hear that a word is not declared. */
#include "compiler/frontend/parse/parser.h"

#include <fnmatch.h>

static const struct {
    const char *feature;
    const char *patterns[12];
} absent[] = {
    {"inline assembly", {"asm", "__asm", "__asm__"}},
    {"pipes",
     {"pipe", "reserve_id_t", "read_pipe", "write_pipe", "*_read_pipe", "*_write_pipe",
      "get_pipe_*"}},
    {"blocks or device-side enqueue",
     {"^", "__block", "queue_t", "ndrange_*", "clk_event_t", "enqueue_kernel", "enqueue_marker",
      "get_default_queue", "get_kernel_*", "create_user_event", "CLK_ENQUEUE_*"}},
    {"sub-groups",
     {"sub_group_*", "intel_sub_group_*", "get_*sub_group*", "memory_scope_sub_group"}},
    {"depth images", {"image2d*_depth_t"}},
    {"multisampled images", {"image2d*_msaa_t"}},
};

void refuse_absent_feature(struct parser *parser, const struct token *token) {
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        for (const char *const *pattern = absent[i].patterns; *pattern; pattern++)
            if (fnmatch(*pattern, token_text(token), 0) == 0)
                fail(parser->checker.diagnostics, token->at,
                     "ManyCL does not have %s, which '%s' needs", absent[i].feature,
                     token_text(token));
}
