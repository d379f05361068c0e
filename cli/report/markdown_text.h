// Markdown as GitHub and GitLab read it. Whatever a model's strings hold stays text.
#pragma once

#include "cli/report/sink.h"

// A code span. `in_table` is for a cell, where a pipe would end it.
const char *markdown_code(Arena *arena, const char *string, bool in_table);
// One line of prose, with all but plain words and numbers in code spans: no escape stops a mention or a link.
const char *markdown_prose(Arena *arena, const char *string, bool in_table);
// A fenced block of lines that are printable already.
const char *markdown_block(Arena *arena, const char *lines);
// The lines of a table, whose first row holds the titles. A column that is empty throughout is left out.
Names markdown_table(Arena *arena, const Grid *grid);
