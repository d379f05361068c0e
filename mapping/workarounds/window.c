#include "mapping/workarounds/window.h"

Value *with_explicit_pads(Builder *b, Site *s) {
    Window w = read_window(s);
    Ints pads;
    if ((w.auto_pad == PAD_EXPLICIT && !has_attr(s, "output_shape")) || !constant_pads(b, &w, &pads))
        return NULL;
    drop_attr(b, "auto_pad");
    drop_attr(b, "output_shape");
    // With auto_pad it has no effect, and with `pads` it would.
    drop_attr(b, "ceil_mode");
    set_attr(b, INTS_ATTR("pads", pads));
    return NULL;
}
