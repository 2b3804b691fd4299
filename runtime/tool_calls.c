#include "runtime/tool_calls.h"

#define ADDRESS(name) (name),
const struct tool_calls tool_calls = {FOR_EACH_TOOL_CALL(ADDRESS)};
