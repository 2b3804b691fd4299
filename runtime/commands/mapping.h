/* What maps and migrations of memory objects share with those of SVM. */
#ifndef MANYCL_RUNTIME_COMMANDS_MAPPING_H
#define MANYCL_RUNTIME_COMMANDS_MAPPING_H

#include "runtime/objects/memory.h"

bool check_map_flags(cl_mem memory, cl_map_flags flags);
bool check_migration_flags(cl_mem_migration_flags flags);

#endif
