#include "onnx/run/libraries.h"

#include "onnx/base/path.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#define LIBRARY "libonnxruntime.so"

static const char *const places_in_prefix[] = {"lib*/python3*/*-packages/onnxruntime/capi", "lib", "lib64",
                                               "lib/*-linux-*"};

static void add_prefix(Arena *arena, Names *libraries, const char *prefix) {
    // A relative one would load code from whatever folder is being checked.
    if (!prefix || *prefix != '/')
        return;
    Buffer escaped = {.arena = arena};
    for (; *prefix; prefix++)
        append(&escaped, "%s%c", strchr("*?[\\", *prefix) ? "\\" : "", *prefix);
    for (size_t i = 0; i < COUNT(places_in_prefix); i++) {
        glob_t found = {0};
        if (glob(text(arena, "%s/%s/" LIBRARY "*", escaped.data, places_in_prefix[i]), 0, NULL, &found) == 0)
            for (size_t j = found.gl_pathc; j-- > 0;)
                PUSH(arena, *libraries, text(arena, "%s", found.gl_pathv[j]));
        globfree(&found);
    }
}

// That of the Python that a shell would start.
static const char *python_prefix(Arena *arena) {
    const char *path = getenv("PATH");
    for (char *rest = (char *)text(arena, "%s", path ? path : ""); rest;) {
        const char *folder = strsep(&rest, ":");
        if (access(text(arena, "%s/python3", folder), X_OK) == 0)
            return text(arena, "%s/..", folder);
    }
    return NULL;
}

// PREFIX, for a program in PREFIX/bin or a link to one.
static const char *prefix_of_program(Arena *arena, const char *path) {
    const char *program = resolved_path(arena, path), *folder = program ? folder_of(arena, program) : "";
    return ends_with(folder, "/bin") ? folder_of(arena, folder) : NULL;
}

Names runtime_libraries(Arena *arena) {
    Names libraries = {0};
    const char *home = getenv("HOME");
    // The last is the environment that pip installed this program in, which need not be active.
    const char *const prefixes[] = {getenv("VIRTUAL_ENV"), getenv("CONDA_PREFIX"), python_prefix(arena),
                                    home ? text(arena, "%s/.local", home) : NULL,
                                    prefix_of_program(arena, "/proc/self/exe")};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        add_prefix(arena, &libraries, prefixes[i]);
    // A virtual environment may use the packages of the Python that it was made from.
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (prefixes[i] && *prefixes[i] == '/')
            add_prefix(arena, &libraries, prefix_of_program(arena, text(arena, "%s/bin/python3", prefixes[i])));
    PUSH(arena, libraries, LIBRARY ".1");
    PUSH(arena, libraries, LIBRARY);
    add_prefix(arena, &libraries, "/usr/local");
    add_prefix(arena, &libraries, "/usr");
    return libraries;
}

bool can_load_libraries(void) {
    return getauxval(AT_BASE) != 0;
}
