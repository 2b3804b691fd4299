/* Under PR_SET_MDWE, systemd's MemoryDenyWriteExecute and the like, only a new mapping may be
 * executable. So the bytes go into a file in memory, which is mapped in their place. The mapping is
 * private and the file closed at once, so a forked child shares nothing that can change. */
#include "compiler/backend/code_memory.h"

#include "common/files.h"

#include <sys/mman.h>
#include <unistd.h>

void *code_memory_allocate(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool map_from_file(void *memory, size_t size) {
    int file = memfd_create("manycl-code", MFD_CLOEXEC);
    if (file < 0)
        return false;
    bool is_mapped =
        write_all(file, memory, size) &&
        mmap(memory, size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file, 0) == memory;
    close(file);
    return is_mapped;
}

bool code_memory_seal(void *memory, size_t size) {
    __builtin___clear_cache(memory, (char *)memory + size);
    /* A process at its limit of descriptors or of file size can have no such file. */
    return map_from_file(memory, size) || mprotect(memory, size, PROT_READ | PROT_EXEC) == 0;
}

void code_memory_free(void *memory, size_t size) {
    munmap(memory, size);
}
