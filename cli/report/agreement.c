#include "cli/report/agreement.h"

const char *agreement_text(Arena *arena, const Agreement *agreement) {
    (void)arena, (void)agreement;
    return "";
}
Grid agreement_grid(Arena *arena, const Agreement *agreement) {
    (void)agreement;
    return (Grid){arena};
}
void print_agreement(Sink *sink, Arena *arena, const Agreement *agreement) {
    (void)sink, (void)arena, (void)agreement;
}
cJSON *agreement_json(const Agreement *agreement) {
    (void)agreement;
    return cJSON_CreateObject();
}
