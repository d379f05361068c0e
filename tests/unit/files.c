#include "tests/unit/files.h"

#include "tests/unit/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char folder[] = "/tmp/onnxvet-test-XXXXXX";

int make_folder(void **state) {
    (void)state;
    return mkdtemp(folder) == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int remove_folder(void **state) {
    (void)state;
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *path_in_folder(Arena *arena, const char *name) {
    return text(arena, "%s/%s", folder, name);
}

const char *write_file(Arena *arena, const char *name, Bytes contents) {
    const char *path = path_in_folder(arena, name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(contents.data, 1, contents.length, file), contents.length);
    assert_int_equal(fclose(file), 0);
    return path;
}

Bytes read_file(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    Buffer contents = {.arena = arena};
    char chunk[4096];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file));)
        append_bytes(&contents, chunk, count);
    assert_int_equal(fclose(file), 0);
    return (Bytes){contents.length, buffer_text(&contents)};
}
