// The network's arithmetic. Sums wrap, so any weights give the same bits on every path and in any order.
#pragma once
#include <algorithm>
#include <cstdint>

#include "azul_core/machine/builtins.h"
#include "azul_search/evaluation/registers.h"

namespace azul {

constexpr int ACTIVATION_ONE = 512;   // 1.0 in a sum or an activation
constexpr int ACTIVATION_MAX = 4095;  // activations are clipped to [0, 8)
constexpr int WEIGHT_SHIFT = 10;      // 1.0 in a dense weight is 1 << 10
constexpr int BLOCK = 32;             // rows are a multiple of this wide

// The plain loops say what each kernel computes, and serve the processors that registers.h does not know.
namespace plain {

// sums += the rows listed in `added`, less the rows listed in `removed`.
inline void update(int16_t* sums, const int16_t* rows, int width, const uint16_t* added, int adds,
                   const uint16_t* removed, int removes) {
    for (int at = 0; at < width; at += BLOCK) {
        uint16_t block[BLOCK];
        for (int i = 0; i < BLOCK; i++) block[i] = uint16_t(sums[at + i]);
        for (int k = 0; k < adds; k++)
            for (int i = 0; i < BLOCK; i++) block[i] += uint16_t(rows[added[k] * width + at + i]);
        for (int k = 0; k < removes; k++)
            for (int i = 0; i < BLOCK; i++) block[i] -= uint16_t(rows[removed[k] * width + at + i]);
        for (int i = 0; i < BLOCK; i++) sums[at + i] = int16_t(block[i]);
    }
}

// out += weights x clipped(in). Weights are laid out [input / 2][output][input % 2].
template <int OUTPUTS>
inline void dense(int16_t* out, const int16_t* in, int inputs, const int16_t* weights) {
    uint32_t sums[OUTPUTS] = {};
    for (int i = 0; i < inputs; i += 2, weights += 2 * OUTPUTS) {
        int16_t a = std::clamp<int16_t>(in[i], 0, ACTIVATION_MAX), b = std::clamp<int16_t>(in[i + 1], 0, ACTIVATION_MAX);
        if (!(a | b)) continue;
        for (int o = 0; o < OUTPUTS; o++) sums[o] += uint32_t(a * weights[2 * o] + b * weights[2 * o + 1]);
    }
    for (int o = 0; o < OUTPUTS; o++)
        out[o] = int16_t(out[o] + (int32_t(sums[o] + (1u << (WEIGHT_SHIFT - 1))) >> WEIGHT_SHIFT));
}

// A bit for each place in a block where the two differ.
inline uint32_t differences(const uint16_t* a, const uint16_t* b) {
    uint32_t bits = 0;
    for (int i = 0; i < BLOCK; i++) bits |= uint32_t(a[i] != b[i]) << i;
    return bits;
}

// For training.
inline void add_block(float* into, const float* from) {
    for (int i = 0; i < BLOCK; i++) into[i] += from[i];
}

}  // namespace plain

#ifdef AZUL_HAS_REGISTERS
#include "azul_search/evaluation/vector_kernels.h"
namespace kernels = vector;
#else
namespace kernels = plain;
#endif

}  // namespace azul
