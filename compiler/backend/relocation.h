/* What loading an object file must know of the host's architecture. */
#ifndef MANYCL_COMPILER_BACKEND_RELOCATION_H
#define MANYCL_COMPILER_BACKEND_RELOCATION_H

#include "common/basics.h"

/* A symbol's entry in both the procedure linkage table and the global offset table. */
struct stub {
    unsigned char jump[8]; /* to the address */
    uint64_t address;
};

/* The ELF machine that objects must be for. None is, on a host that this file does not know. */
extern const unsigned host_machine;

struct stub make_stub(uint64_t address);

/* Patches at most 8 bytes at `place`. False if the type is unknown or the symbol out of reach. */
bool apply_relocation(uint32_t type, char *place, const struct stub *symbol, int64_t addend);

#endif
