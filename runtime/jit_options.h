/* What the settings ask of the compiler. */
#ifndef MANYCL_RUNTIME_JIT_OPTIONS_H
#define MANYCL_RUNTIME_JIT_OPTIONS_H

#include "compiler/jit/options.h"

const struct jit_options *jit_options(void);

#endif
