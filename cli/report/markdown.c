#include "cli/report/report.h"

const Writer markdown_writer = {"markdown"};
