#include "coreemu/driver.h"

#define DECLARE(name) extern const struct array_driver name##_driver;
FOR_EACH_DRIVER(DECLARE, DECLARE)

const struct array_driver *array_driver_of(enum driver_setting setting) {
#define ADDRESS(name) &name##_driver,
    static const struct array_driver *const drivers[] = {FOR_EACH_DRIVER(ADDRESS, ADDRESS)};
    return drivers[setting];
}
