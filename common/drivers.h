/* The drivers, by the names of their folders in coreemu/. The first is the default. */
#ifndef MANYCL_COMMON_DRIVERS_H
#define MANYCL_COMMON_DRIVERS_H

#define FOR_EACH_DRIVER(FIRST, NEXT) FIRST(threads) NEXT(riscv)

#define DRIVER_VALUE(name) DRIVER_##name,
enum driver_setting { FOR_EACH_DRIVER(DRIVER_VALUE, DRIVER_VALUE) DRIVER_DEFAULT = 0 };

#define DRIVER_WORD(name) #name
#define DRIVER_NEXT_WORD(name) ", " #name
#define DRIVER_LIST FOR_EACH_DRIVER(DRIVER_WORD, DRIVER_NEXT_WORD)

#endif
