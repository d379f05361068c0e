#include "onnx/run/tensor_file.h"
#include "tests/unit/support.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    const char *header; // Of a .npy file; NULL if `bytes` is the whole file.
    Bytes bytes;
    const char *expected; // The type and the elements, or the fault. * stands for any text.
    int version;
} Row;

#define BYTES(literal)                                                                                                 \
    { sizeof(literal) - 1, literal }
#define HEADER(type, by_columns, shape) "{'descr': '" type "', 'fortran_order': " #by_columns ", 'shape': " shape ", }"
#define ONES_8 "1,1,1,1,1,1,1,1,"
#define ONES_64 ONES_8 ONES_8 ONES_8 ONES_8 ONES_8 ONES_8 ONES_8 ONES_8

static const Row rows[] = {
    {"floats", HEADER("<f4", False, "(2,)"), BYTES("\0\0\x80\x3f\0\0\0\xc0"), "float[2] 1 -2"},
    {"big-endian floats", HEADER(">f4", False, "(2,)"), BYTES("\x3f\x80\0\0\xc0\0\0\0"), "float[2] 1 -2"},
    {"a scalar", HEADER("<f2", False, "()"), BYTES("\0\x3c"), "float16 1"},
    {"integers", HEADER("<i2", False, "(1, 2)"), BYTES("\xff\xff\1\1"), "int16[1,2] -1 257"},
    {"booleans", HEADER("|b1", False, "(2,)"), BYTES("\1\0"), "bool[2] 1 0"},
    {"by columns", HEADER("|u1", True, "(2, 3)"), BYTES("\1\4\2\5\3\6"), "uint8[2,3] 1 2 3 4 5 6"},
    {"by columns, in three axes", HEADER("|u1", True, "(2, 1, 2)"), BYTES("\1\3\2\4"), "uint8[2,1,2] 1 2 3 4"},
    {"empty", HEADER("<f8", True, "(0, 3)"), BYTES(""), "double[0,3]"},
    {"Unicode", HEADER("<U2", False, "(2,)"), BYTES("a\0\0\0\0\0\0\0\xe9\0\0\0\xac\x20\0\0"), "string[2] a é€"},
    {"big-endian Unicode", HEADER(">U1", False, "(1,)"), BYTES("\0\0\0\xe9"), "string[1] é"},
    {"byte strings", HEADER("|S2", False, "(2,)"), BYTES("a\0bc"), "string[2] a bc"},
    {"version 2", HEADER("|i1", False, "(1,)"), BYTES("\xfe"), "int8[1] -2", 2},
    {"version 3", HEADER("|i1", False, "(1,)"), BYTES("\xfe"), "int8[1] -2", 3},
    {"from Python 2", HEADER("|u1", False, "(1L, 1L)"), BYTES("\7"), "uint8[1,1] 7"},
    {"from another writer", "{\"shape\":(1),\"fortran_order\":False,\"descr\":\"u1\"}", BYTES("\7"), "uint8[1] 7"},
    {"the highest rank", HEADER("|u1", False, "(" ONES_64 ")"), BYTES("\7"), "uint8[1,* 7"},
    {"a higher rank", HEADER("|u1", False, "(" ONES_64 "1)"), BYTES("\7"), "has more than 64 dimensions"},
    {"a later version", HEADER("|i1", False, "(1,)"), BYTES("\1"), "has version 4 *", 4},
    {"cut off", HEADER("<f4", False, "(2,)"), BYTES("\0\0\0\0"), "is cut off: its 4 bytes are too few *"},
    {"an absurd shape", HEADER("<f4", False, "(9223372036854775807, 9)"), BYTES(""), "is cut off*"},
    {"two arrays", HEADER("|u1", False, "(1,)"), BYTES("\1\x93NUMPY"), "goes on after its array*"},
    {"a negative size", HEADER("|u1", False, "(-1,)"), BYTES("\1"), "has a damaged header*"},
    {"an open shape", "{'descr': 'u1', 'fortran_order': False, 'shape': (1,", BYTES("\1"), "has a damaged header*"},
    {"no order", "{'descr': 'u1', 'shape': (1,)}", BYTES("\1"), "has a damaged header*"},
    {"objects", HEADER("|O", False, "(1,)"), BYTES("\x80"), "holds pickled Python objects*"},
    {"records", "{'descr': [('a', '<f4')]}", BYTES(""), "holds records*"},
    {"complex numbers", HEADER("<c8", False, "(0,)"), BYTES(""), "has the type '<c8'*"},
    {"no code point", HEADER("<U1", False, "(1,)"), BYTES("\xff\xff\xff\xff"), "holds a string that is no Unicode"},
    {"half a header", NULL, BYTES("\x93NUMPY\1\0\x40\0{"), "is cut off within its header"},
    {"only the magic", NULL, BYTES("\x93NUMPY"), "is cut off within its header"},
    {"nothing", NULL, BYTES(""), "is empty"},
    {"an archive", NULL, BYTES("PK\3\4...."), "is a zip archive*"},
    {"text", NULL, BYTES("1.0,2.0\n"), "is neither *"},
    {"a TensorProto", NULL, BYTES("\x08\2\x10\2\x4a\2\5\6"), "uint8[2] 5 6"},
    {"with a list", NULL, BYTES("\x08\2\x10\3\x2a\2\5\6"), "int8[2] 5 6"},
    {"with strings", NULL, BYTES("\x08\2\x10\x08\x32\0\x32\1z"), "string[2]  z"},
    {"with too few bytes", NULL, BYTES("\x08\3\x10\2\x4a\2\5\6"), "holds a tensor that is uint8[3] and needs *"},
    {"with external data", NULL, BYTES("\x08\1\x10\1\x70\1"), "keeps its elements in another file*"},
    {"of complex numbers", NULL, BYTES("\x08\0\x10\x0e"), "holds complex64*"},
};

static Bytes file_of(Arena *arena, const Row *row) {
    if (!row->header)
        return row->bytes;
    Buffer file = {.arena = arena};
    size_t length = strlen(row->header);
    append(&file, "\x93NUMPY%c", row->version ? row->version : 1);
    append_bytes(&file, "", 1);
    append_bytes(&file, &length, row->version ? 4 : 2);
    append_string(&file, row->header);
    append_bytes(&file, row->bytes.data, row->bytes.length);
    return (Bytes){file.length, file.data};
}

static void save_seed(Arena *arena, const Row *row, Bytes file) {
    const char *folder = getenv("SAVE_SEEDS_TO");
    FILE *seed = folder ? fopen(text(arena, "%s/tensor/%d", folder, (int)(row - rows)), "wb") : NULL;
    if (seed) {
        fwrite(file.data, 1, file.length, seed);
        fclose(seed);
    }
}

static void test_row(void **state) {
    const Row *row = *state;
    Arena arena = {0};
    Datum tensor;
    Bytes file = file_of(&arena, row);
    save_seed(&arena, row, file);
    const char *fault = parse_tensor_file(&arena, file, &tensor);
    Buffer said = {.arena = &arena};
    append_string(&said, fault ? fault : datum_text(&arena, &tensor));
    for (size_t i = 0; !fault && i < tensor.count; i++)
        if (tensor.strings)
            append(&said, " %s", tensor.strings[i].data);
        else
            append(&said, " %g", number_at(&tensor, i));
    assert_matches(said.data, row->expected);
    arena_free(&arena);
}

int main(void) {
    return RUN_ROWS(rows, test_row);
}
