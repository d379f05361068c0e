// What a running model takes or gives.
#pragma once

#include "onnx/ir/tensor.h"

#include <stdio.h>

// A map has two items, its keys and its values. What is of another kind or type cannot be passed on.
typedef enum { DATUM_ABSENT, DATUM_TENSOR, DATUM_SEQUENCE, DATUM_MAP, DATUM_OTHER } DatumKind;

typedef struct Datum {
    DatumKind kind;
    Element element;
    Ints dims;
    size_t count;        // Of its elements, or of its items.
    char *data;          // As `raw_data` has it.
    Bytes *strings;      // Each is followed by a NUL.
    struct Datum *items; // Of a sequence or a map.
} Datum;

typedef struct {
    const char *name;
    Datum datum;
} NamedDatum;

typedef LIST(NamedDatum) NamedData;

// Whether tensors of this type can go to the runtime and back.
bool is_passable(Element element);
// Zeroed. The dimensions are copied, and must have a count.
Datum new_tensor_datum(Arena *arena, Element element, Ints dims);
Datum new_container_datum(Arena *arena, DatumKind kind, size_t count);
size_t datum_bytes(const Datum *tensor);
double number_at(const Datum *tensor, size_t index);
// Whether set_number can write the type.
bool is_writable(Element element);
void set_number(Datum *tensor, size_t index, double number);
// The same numbers in another type. Floats are rounded; false if anything else would change.
bool convert_datum(Arena *arena, const Datum *datum, Element element, Datum *converted);
// NULL if there is none of that name.
const Datum *datum_named(NamedData data, const char *name);
// "float[2,3]", "a sequence of 2".
const char *datum_text(Arena *arena, const Datum *datum);

// Between two processes of one program. Reading fails if the stream ends or makes no sense.
void write_count(FILE *stream, size_t count);
bool read_count(FILE *stream, size_t *count);
void write_string(FILE *stream, Bytes string);
bool read_string(Arena *arena, FILE *stream, Bytes *string);
void write_datum(FILE *stream, const Datum *datum);
bool read_datum(Arena *arena, FILE *stream, Datum *datum);
