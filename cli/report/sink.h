// Where a report goes, and the means to write text and JSON there. Whatever a model's strings hold stays inert.
#pragma once

#include "onnx/base/output.h"
#include "onnx/base/text.h"

#include <cJSON.h>
#include <stdio.h>

typedef struct Writer Writer;

typedef struct {
    const Writer *writer;
    FILE *stream; // Or else `file`.
    Output *file;
    bool color;
    bool escapes_markup; // The JSON stands in an HTML page.
    // The JSON containers that are open.
    char closers[8];
    int depth;
    bool has_items;
} Sink;

// Writes a string as it is.
void put(Sink *sink, const char *string);

typedef enum { PLAIN, BOLD, DIM, RED, YELLOW, CYAN, GREEN } Style;

// These escape control characters.
PRINTF_LIKE(3) void styled(Sink *sink, Style style, const char *format, ...);
PRINTF_LIKE(3) void styled_line(Sink *sink, Style style, const char *format, ...);
#define line(sink, ...) styled_line(sink, PLAIN, __VA_ARGS__)
// Wraps words to the width of a terminal.
void paragraph(Sink *sink, int indent, const char *words);

// Rows of text whose columns line up: `Grid grid = {.arena = arena, .columns = 3};`.
typedef struct {
    Arena *arena;
    size_t columns;
    unsigned right_aligned; // A bit for each column.
    Names cells;
} Grid;

enum { MAX_COLUMNS = 8 };
#define ROW(grid, ...) add_row(grid, (const char *const[MAX_COLUMNS]){__VA_ARGS__})
void add_row(Grid *grid, const char *const *cells);
void print_grid(Sink *sink, int indent, const Grid *grid);

// JSON is written an item at a time, so that a long array is never held whole. `key` is NULL within an array.
void json_open(Sink *sink, const char *key, char bracket);
void json_close(Sink *sink);
// Writes the item, and deletes it.
void json_put(Sink *sink, const char *key, cJSON *item);

// JSON's null for NULL. What is not UTF-8 is replaced.
cJSON *json_string(const char *string);
// Exact, where cJSON's own numbers are doubles.
cJSON *json_integer(int64_t value);
cJSON *json_strings(Names strings);
// These borrow the key. A NULL string is left out.
void add_item(cJSON *object, const char *key, cJSON *item);
void add_string(cJSON *object, const char *key, const char *string);
void add_integer(cJSON *object, const char *key, int64_t value);
