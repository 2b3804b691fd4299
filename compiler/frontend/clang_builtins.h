/* Which of clang's built-ins exist here, for the preprocessor and the parser. */
#ifndef MANYCL_COMPILER_FRONTEND_CLANG_BUILTINS_H
#define MANYCL_COMPILER_FRONTEND_CLANG_BUILTINS_H

#include "compiler/builtins/builtins.h"

#include <string.h>

static inline bool is_clang_builtin(const char *name) {
    static const char *const forms[] = {
#define FORM(name, function, element) name,
#include "compiler/frontend/clang_forms.def"
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (!strcmp(name, forms[i]))
            return true;
    return builtin_is_clangs(name);
}

#endif
