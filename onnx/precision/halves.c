#include "onnx/precision/halves.h"

#include <string.h>

enum {
    FLOAT_MAGNITUDE = 0x7FFFFFFF,
    FLOAT_INFINITY = 0x7F800000,
    FLOAT_QUIET = 0x400000,
    FLOAT_HIDDEN = 0x800000,
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7C00,
    HALF_QUIET = 0x200,
    HALF_HIDDEN = 0x400,
    DROPPED_BITS = 13,
    // The difference of the two biases, and the exponent field of a float that is float16's least normal number.
    REBIAS = 112,
    LEAST_NORMAL = REBIAS + 1,
    // Compilers vectorize a loop at -O2 only if they know its length.
    BLOCK = 256,
};

static uint32_t shifted_to_even(uint32_t bits, uint32_t shift) {
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

static uint32_t half_magnitude(uint32_t bits) {
    uint32_t exponent = bits / FLOAT_HIDDEN, mantissa = bits % FLOAT_HIDDEN;
    if (bits > FLOAT_INFINITY)
        return HALF_INFINITY | HALF_QUIET | mantissa >> DROPPED_BITS;
    if (exponent >= LEAST_NORMAL) {
        uint32_t half = shifted_to_even(bits - REBIAS * FLOAT_HIDDEN, DROPPED_BITS);
        return half < HALF_INFINITY ? half : HALF_INFINITY;
    }
    uint32_t shift = DROPPED_BITS + LEAST_NORMAL - exponent;
    return shift < 32 ? shifted_to_even(FLOAT_HIDDEN | mantissa, shift) : 0;
}

static uint32_t float_magnitude(uint32_t half) {
    if (half >= HALF_INFINITY)
        return FLOAT_INFINITY | (half > HALF_INFINITY ? FLOAT_QUIET : 0) | half << DROPPED_BITS;
    if (half >= HALF_HIDDEN)
        return (half << DROPPED_BITS) + REBIAS * FLOAT_HIDDEN;
    float subnormal = (float)half * 0x1p-24F;
    uint32_t bits;
    memcpy(&bits, &subnormal, sizeof bits);
    return bits;
}

static void narrow_portably(const char *floats, size_t count, char *halves) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, floats + 4 * i, 4);
        uint16_t half = (uint16_t)((bits >> 16 & HALF_SIGN) | half_magnitude(bits & FLOAT_MAGNITUDE));
        memcpy(halves + 2 * i, &half, 2);
    }
}

static void widen_portably(const char *halves, size_t count, char *floats) {
    for (size_t i = 0; i < count; i++) {
        uint16_t half;
        memcpy(&half, halves + 2 * i, 2);
        uint32_t bits = (uint32_t)(half & HALF_SIGN) << 16 | float_magnitude(half & (HALF_SIGN - 1));
        memcpy(floats + 4 * i, &bits, 4);
    }
}

// Taking 1 off makes a 0 the greatest, so that no minimum is one.
__attribute__((always_inline)) static inline void measure_run(const char *floats, size_t count, Magnitudes *so_far) {
    uint32_t below_smallest = so_far->smallest - 1, largest = so_far->largest;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, floats + 4 * i, 4);
        bits &= FLOAT_MAGNITUDE;
        bits &= -(uint32_t)((int32_t)bits < FLOAT_INFINITY);
        below_smallest = bits - 1 < below_smallest ? bits - 1 : below_smallest;
        largest = bits > largest ? bits : largest;
    }
    *so_far = (Magnitudes){below_smallest + 1, largest};
}

__attribute__((always_inline)) static inline void measure_blocks(const char *floats, size_t count, Magnitudes *so_far) {
    for (; count >= BLOCK; count -= BLOCK, floats += 4 * BLOCK)
        measure_run(floats, BLOCK, so_far);
    measure_run(floats, count, so_far);
}

static void measure_portably(const char *floats, size_t count, Magnitudes *so_far) {
    measure_blocks(floats, count, so_far);
}

const FloatRoutines portable_routines = {narrow_portably, widen_portably, measure_portably};

#if defined(__x86_64__)
#include <immintrin.h>

#define WITH_F16C __attribute__((target("avx2,f16c")))

WITH_F16C static void narrow_by_f16c(const char *floats, size_t count, char *halves) {
    for (; count >= 8; count -= 8, floats += 32, halves += 16)
        _mm_storeu_si128((__m128i_u *)halves,
                         _mm256_cvtps_ph(_mm256_castsi256_ps(_mm256_loadu_si256((const __m256i_u *)floats)),
                                         _MM_FROUND_TO_NEAREST_INT));
    narrow_portably(floats, count, halves);
}

WITH_F16C static void widen_by_f16c(const char *halves, size_t count, char *floats) {
    for (; count >= 8; count -= 8, halves += 16, floats += 32)
        _mm256_storeu_si256((__m256i_u *)floats,
                            _mm256_castps_si256(_mm256_cvtph_ps(_mm_loadu_si128((const __m128i_u *)halves))));
    widen_portably(halves, count, floats);
}

WITH_F16C static void measure_by_avx2(const char *floats, size_t count, Magnitudes *so_far) {
    measure_blocks(floats, count, so_far);
}

const FloatRoutines *fastest_routines(void) {
    static const FloatRoutines routines = {narrow_by_f16c, widen_by_f16c, measure_by_avx2};
    // Older releases of clang cannot ask for F16C. It came before AVX2, and every processor with AVX2 has it.
    return __builtin_cpu_supports("avx2") ? &routines : &portable_routines;
}

#elif defined(__aarch64__)
#include <arm_neon.h>

static void narrow_by_neon(const char *floats, size_t count, char *halves) {
    for (; count >= 4; count -= 4, floats += 16, halves += 8)
        vst1_u8((uint8_t *)halves,
                vreinterpret_u8_f16(vcvt_f16_f32(vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)floats)))));
    narrow_portably(floats, count, halves);
}

static void widen_by_neon(const char *halves, size_t count, char *floats) {
    for (; count >= 4; count -= 4, halves += 8, floats += 16)
        vst1q_u8((uint8_t *)floats,
                 vreinterpretq_u8_f32(vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8((const uint8_t *)halves)))));
    widen_portably(halves, count, floats);
}

const FloatRoutines *fastest_routines(void) {
    static const FloatRoutines routines = {narrow_by_neon, widen_by_neon, measure_portably};
    return &routines;
}

#else
const FloatRoutines *fastest_routines(void) {
    return &portable_routines;
}
#endif
