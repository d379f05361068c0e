// Weights as ONNX Runtime packs them: several codes to a byte, the first in its lowest bits.
#pragma once

#include "mapping/opsets/microsoft_heads.h"

// A matrix with a scale for each block of a row. The values may have any shapes that hold so many elements.
typedef struct {
    Value *codes, *scales;
    Value *zero_points; // Packed like the codes, or floats, or NULL for the middle of the codes' range.
    Value *groups;      // The block of each column, or NULL if the blocks follow each other.
    int64_t bits, block, rows, columns;
    int64_t stored_columns; // With the padding of a row.
    int64_t zero_rows;      // Each of so many rows of packed zero points starts a new byte.
} PackedMatrix;

// [rows, columns], in the type of the scales.
Value *dequantized_matrix(Builder *b, const PackedMatrix *matrix);

// How a code stands for a number: as it is, in two's complement, or with half of its range added.
typedef enum { CODE_UNSIGNED, CODE_SIGNED, CODE_OFFSET } Coding;

// The numbers in the bytes along the last axis, as 8-bit integers. That axis grows to `count`.
Value *unpacked_codes(Builder *b, Value *bytes, int64_t bits, Coding coding, int64_t count);
// The row of a table of 256 that each byte picks.
Value *looked_up(Builder *b, Value *table, Value *bytes);
// Reshapes, which takes no node for a constant.
Value *with_dims(Builder *b, Value *x, Ints dims);
// Refuses, and gives 1, unless that size is a known number above 0.
int64_t known_size(Builder *b, size_t input, int64_t axis);
