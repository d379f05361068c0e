#include "mapping/loops/counts.h"

Dim input_elements(const Site *s, size_t index) {
    return shape_elements(input_shape(s, index));
}

Dim uncounted(Site *s) {
    (void)s;
    return UNKNOWN_DIM;
}
