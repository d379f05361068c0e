// The calls of Fourier transforms, windows and filters.
#include "mapping/pytorch/module_forms.h"

// PyTorch transforms no 16-bit floats on the CPU.
static const char *widening(const Call *c) {
    Element element = input_element(c->site, 0);
    return stays_float32(c, element) || element == ELEMENT_DOUBLE ? "" : element ? ".float()" : ".double()";
}

static const char *narrowed(Call *c, const char *value) {
    return py(c, "%s%s", value, *widening(c) ? ".to(x0.dtype)" : "");
}

// The first input without the axis of its parts.
static const char *signal_of(Call *c, Site *s) {
    Dim parts = shape_dim(input_shape(s, 0), -1);
    const char *real = py(c, "x0%s[..., 0]", widening(c)),
               *both = py(c, "torch.complex(*x0%s.unbind(-1))", widening(c));
    return dim_is(parts, 1) ? real : dim_is(parts, 2) ? both : py(c, "(%s if x0.shape[-1] == 1 else %s)", real, both);
}

static const char *write_dft(Call *c, Site *s) {
    static const char *const functions[2][2] = {{"torch.fft.fft", "torch.fft.rfft"},
                                                {"torch.fft.ifft", "torch.fft.irfft"}};
    bool inverse = attr_int(s, "inverse"), onesided = attr_int(s, "onesided");
    if (onesided && !inverse && dim_is(shape_dim(input_shape(s, 0), -1), 2))
        return no_call(c, "PyTorch has a one-sided transform only of real signals.");
    int64_t axis = attr_int_or(s, "axis", -2);
    const char *dim =
        has_input(s, 2) && !input_int(s, 2, &axis) ? "x2.item() % x0.dim()" : py_int(c, axis < 0 ? axis + 1 : axis);
    c->equivalent = functions[inverse][onesided];
    const char *y = py(c, "%s(%s%s%s)", c->equivalent, signal_of(c, s), py_keyword(c, "n", py_scalar(c, 1), NULL),
                       py_keyword(c, "dim", dim, "-1"));
    return narrowed(c, inverse && onesided ? py(c, "%s.unsqueeze(-1)", y)
                                           : py(c, "torch.view_as_real(%s%s)", y, inverse ? ".resolve_conj()" : ""));
}

static const char *write_stft(Call *c, Site *s) {
    enum { SIGNAL, STEP, WINDOW, FRAME };
    Shape shape = input_shape(s, SIGNAL);
    bool onesided = attr_int(s, "onesided");
    if (!has_input(s, WINDOW) && !has_input(s, FRAME))
        return no_call(c, "PyTorch needs a window or the length of a frame.");
    if (onesided && shape.rank == 3 && dim_is(shape.dims[2], 2))
        return no_call(c, "PyTorch has a one-sided transform only of real signals.");
    const char *bare = py(c, "x0%s", widening(c));
    const char *signal = !shape.ranked     ? py(c, "(%s if x0.dim() == 2 else %s)", bare, signal_of(c, s))
                         : shape.rank == 2 ? bare
                                           : signal_of(c, s);
    const char *frame = has_input(s, WINDOW) ? py_size(c, WINDOW, 0) : py_scalar(c, FRAME);
    const char *window = has_input(s, WINDOW) ? "x2" : py(c, "x0.new_ones(%s)", frame);
    return narrowed(c, py(c,
                          "torch.view_as_real(torch.stft(%s, %s, %s, window=%s%s, center=False, onesided=%s, "
                          "return_complex=True)).transpose(1, 2)",
                          signal, frame, py_scalar(c, STEP), window, widening(c), py_bool(onesided)));
}

// `formula` is over the angle t. It serves where the size may be 1, for which PyTorch's windows are always 1.
static const char *window_call(Call *c, Site *s, const char *arguments, const char *formula) {
    if (!element_is_float(output_element(s, 0)))
        return no_call(c, "PyTorch has no windows of integers.");
    const char *size = py_scalar(c, 0), *dtype = py_dtype(c, output_element(s, 0));
    bool periodic = attr_int(s, "periodic");
    // PyTorch takes the coefficients only along with `periodic`.
    const char *form = py_keyword(c, "periodic", py_bool(periodic), *arguments ? NULL : "True");
    if (dim_proves(input_dim(s, 0), GREATER, dim_of(1)))
        return py(c, "%s(%s%s%s, device=x0.device).to(%s)", c->equivalent, size, form, arguments, dtype);
    return py(c, "(lambda t: %s)(torch.arange(%s, device=x0.device).double() * 2 * torch.pi / %s).to(%s)", formula,
              size, periodic ? "x0" : "(x0 - 1)", dtype);
}

static const char *write_hann(Call *c, Site *s) {
    return window_call(c, s, "", "0.5 - 0.5 * t.cos()");
}

static const char *write_hamming(Call *c, Site *s) {
    return window_call(c, s, ", alpha=25 / 46, beta=21 / 46", "25 / 46 - 21 / 46 * t.cos()");
}

static const char *write_blackman(Call *c, Site *s) {
    return window_call(c, s, "", "0.42 - 0.5 * t.cos() + 0.08 * (2 * t).cos()");
}

// Each column is a triangle over three neighbouring edges, which are evenly spaced in mels.
static const char *write_mel_weights(Call *c, Site *s) {
    const char *edges = "(lambda low, high, n: ((x1 + 1) * 700 * (10 ** (low + (high - low) / n * "
                        "torch.arange(n, device=x0.device)) - 1) / x2).floor())"
                        "(torch.log10(1 + x3.double().reshape(1) / 700), torch.log10(1 + x4.double() / 700), "
                        "x0.item() + 2)";
    return py(c,
              "(lambda e, j: torch.where(j == e[1:-1], 1.0, torch.minimum((j - e[:-2]) / e.diff()[:-1].clamp(min=1), "
              "(e[2:] - j) / e.diff()[1:].clamp(min=1)).clamp(min=0)))"
              "(%s, torch.arange(%s // 2 + 1, device=x0.device).unsqueeze(1)).to(%s)",
              edges, py_scalar(c, 1), py_dtype(c, output_element(s, 0)));
}

static const OpDef rows[] = {
    {"BlackmanWindow", .write_call = write_blackman},     {"DFT", .write_call = write_dft},
    {"HammingWindow", .write_call = write_hamming},       {"HannWindow", .write_call = write_hann},
    {"MelWeightMatrix", .write_call = write_mel_weights}, {"STFT", .write_call = write_stft},
};

const Family signal_calls = FAMILY(ONNX_DOMAIN, rows);
