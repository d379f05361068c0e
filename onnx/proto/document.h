// A model as it is stored: its protobuf messages, with the weights left in the file.
#pragma once

#include "onnx/base/finding.h"
#include "onnx/base/table.h"
#include "onnx/base/text.h"

typedef struct Onnx__ModelProto ModelMessage;

typedef struct {
    bool external_data; // Move all large weights to a file of the model's own.
    bool embed_data;    // Or move all external ones into the model.
} SaveOptions;

// Ready for loading when zeroed.
typedef struct Document {
    Arena arena;
    const char *path; // "-" for standard input.
    ModelMessage *message;
    Bytes file;
    bool mapped; // Then `descriptor` is open.
    int descriptor;
    bool is_whole;       // It is known that no tensor is external, which spares the search for one.
    Table data_files;    // External data, by location.
    Table lazy_tensors;  // By the address of the message that stands for each, and has no elements.
    SaveOptions planned; // How a conversion is to be saved, which a target may mind.
} Document;

// Only sets `file`. Returns an errno if it cannot be read.
int document_read(Document *document, const char *path);
// Returns an errno if the file cannot be read. If it is no model, `message` stays NULL and a finding says why.
int document_load(Document *document, const char *path, Findings *findings);
// The same for bytes in memory, which must outlast the document. `path` decides where external data is sought.
void document_parse(Document *document, const char *path, Bytes bytes, Findings *findings);
void document_free(Document *document);

// The data file that document_save would write, or NULL.
const char *data_file_to_write(Document *document, const char *path, SaveOptions options);
// Writes the model, and its external data if the files that it has are out of reach from `path`.
// Returns why a file could not be written, or NULL. A model that cannot be stored gets an error in `findings`.
const char *document_save(Document *document, const char *path, SaveOptions options, Findings *findings);
