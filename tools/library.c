#include "tools/library.h"

#include "tools/command.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the command's folder to the library's: when installed, and in the build tree. */
static const char *const ways_to_library[] = {INSTALLED_WAY_TO_LIBRARY, "../lib"};

static bool look_in(const char *own_folder, const char *way, struct library *library) {
    char folder[PATH_MAX], *path = format_text("%s/%s", own_folder, way);
    bool exists = realpath(path, folder) != NULL;
    free(path);
    if (!exists)
        return false;
    snprintf(library->driver_path, sizeof library->driver_path, "%s/libmanycl.so", folder);
    snprintf(library->stand_in_folder, sizeof library->stand_in_folder, "%s/manycl", folder);
    return access(library->driver_path, F_OK) == 0;
}

bool library_find(struct library *library) {
    char own_folder[PATH_MAX];
    if (!realpath("/proc/self/exe", own_folder)) {
        complain("cannot tell where this command is: /proc/self/exe: %s", strerror(errno));
        return false;
    }
    *strrchr(own_folder, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(ways_to_library); i++)
        if (look_in(own_folder, ways_to_library[i], library))
            return true;
    complain("cannot find libmanycl.so in %s/%s", own_folder, ways_to_library[0]);
    return false;
}

bool library_open(struct library *library) {
    if (!library_find(library))
        return false;
    void *handle = dlopen(library->driver_path, RTLD_NOW);
    if (!handle) {
        complain("%s", dlerror());
        return false;
    }
    __typeof__(clGetExtensionFunctionAddress) *look_up =
        dlsym(handle, "clGetExtensionFunctionAddress");
    library->calls = look_up ? look_up(TOOL_CALLS_NAME) : NULL;
    if (!library->calls) {
        complain("%s is not ManyCL " MANYCL_VERSION ", as this command is", library->driver_path);
        return false;
    }
    clIcdGetPlatformIDsKHR_fn get_platforms = look_up("clIcdGetPlatformIDsKHR");
    get_platforms(1, &library->platform, NULL);
    library->opencl = dispatch_of(library->platform);
    return true;
}

struct device_target library_target(const struct library *library) {
    struct profile profiles[MAX_DEVICES];
    library->calls->load_device_profiles(profiles);
    return library->calls->target_of_profile(profiles);
}
