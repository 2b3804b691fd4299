/* Where an observer leaves its table. */
#include "runtime/observer.h"

const struct observer *observer;
