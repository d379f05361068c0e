#include "onnx/proto/foreign.h"

#include <ctype.h>
#include <strings.h>

enum { SEARCHED_BYTES = 512 };

#define MAGIC(literal)                                                                                                 \
    { sizeof(literal) - 1, literal }
#define EXPORT_FROM_TORCH "load it in PyTorch and write a model with torch.onnx.export"
#define UNPACK "unpack it, and check the model inside"
#define WEB_PAGE                                                                                                       \
    { "an HTML page", "the download gave a web page; sign in, or use the link to the raw file" }
#define UTF16_TEXT                                                                                                     \
    { "UTF-16 text", "save it as UTF-8; PowerShell's > also turns a binary file into this" }

static const struct {
    Bytes magic;
    ForeignFormat format;
    size_t offset;
    bool is_text;         // Blanks may come first, and case does not matter.
    const char *mentions; // Must also be near the start.
} signs[] = {
    {MAGIC("version https://git-lfs"), .format = {"a Git LFS pointer", "run 'git lfs pull' to fetch the model itself"}},
    {MAGIC("/annex/objects/"), .format = {"a git-annex pointer", "run 'git annex get' to fetch the model itself"}},
    {MAGIC("<!doctype html"), WEB_PAGE, .is_text = true},
    {MAGIC("<html"), WEB_PAGE, .is_text = true},
    {MAGIC("<?xml"),
     {"an XML document", "if it was downloaded, read it: it may be the server's error"},
     .is_text = true},
    {MAGIC("PK\x03\x04"), {"a PyTorch checkpoint", EXPORT_FROM_TORCH}, .mentions = "data.pkl"},
    {MAGIC("\x80\x02\x8a\x0a\x6c\xfc\x9c"), .format = {"a PyTorch checkpoint", EXPORT_FROM_TORCH}},
    {MAGIC("PK\x03\x04"), .format = {"a ZIP archive", UNPACK}},
    {MAGIC("\x1f\x8b"), .format = {"gzip data", UNPACK}},
    {MAGIC("\xfd\x37zXZ"), .format = {"xz data", UNPACK}},
    {MAGIC("\x28\xb5\x2f\xfd"), .format = {"Zstandard data", UNPACK}},
    {MAGIC("ustar"), {"a tar archive", UNPACK}, .offset = 257},
    {MAGIC("ORTM"), {"in ONNX Runtime's ORT format", "check the .onnx file that it was made from"}, .offset = 4},
    {MAGIC("TFL3"), {"a TensorFlow Lite model", "convert it with tf2onnx"}, .offset = 4},
    {MAGIC("\0\0\0{\""),
     {"a safetensors file", "it holds weights but no graph; export the model that uses them"},
     .offset = 5},
    {MAGIC("GGUF"), .format = {"a GGUF file", "export the original model to ONNX"}},
    {MAGIC("\x89HDF"), .format = {"an HDF5 file, as Keras writes", "convert it with tf2onnx"}},
    {MAGIC("\x93NUMPY"), .format = {"a NumPy array", "give the model's .onnx file"}},
    {MAGIC("\x80\x04\x95"), .format = {"a Python pickle", "load it in Python and export the model to ONNX"}},
    {MAGIC("\xff\xfe"), .format = UTF16_TEXT},
    {MAGIC("\xfe\xff"), .format = UTF16_TEXT},
    {MAGIC("ir_version:"),
     {"in protobuf's text format", "load it with onnx.load and save it as .onnx"},
     .is_text = true},
    {MAGIC("{"),
     {"JSON text", "if it holds a model, load it with onnx.load and save it as .onnx"},
     .is_text = true,
     .mentions = "\""},
};

static bool mentions(Bytes file, const char *word) {
    size_t length = strlen(word);
    for (size_t at = 0; at + length <= file.length && at < SEARCHED_BYTES; at++)
        if (memcmp(file.data + at, word, length) == 0)
            return true;
    return false;
}

const ForeignFormat *foreign_format(Bytes file) {
    static const ForeignFormat empty = {"empty", "the export or the download wrote nothing; run it again"};
    if (!file.length)
        return &empty;
    for (size_t i = 0; i < COUNT(signs); i++) {
        Bytes magic = signs[i].magic;
        size_t at = signs[i].offset;
        while (signs[i].is_text && at < file.length && at < SEARCHED_BYTES && isspace((unsigned char)file.data[at]))
            at++;
        if (at + magic.length > file.length || (signs[i].mentions && !mentions(file, signs[i].mentions)))
            continue;
        if ((signs[i].is_text ? strncasecmp(file.data + at, magic.data, magic.length)
                              : memcmp(file.data + at, magic.data, magic.length)) == 0)
            return &signs[i].format;
    }
    return NULL;
}
