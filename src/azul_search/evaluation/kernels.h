// The network's arithmetic. Sums wrap, so any weights give the same bits on every path and in any order.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>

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

// One block, which the vector kernels keep in registers.
struct Numbers {
    int16_t values[BLOCK] = {};

    Numbers() = default;
    Numbers(const int16_t* from) { std::copy_n(from, BLOCK, values); }
    void store_at(int16_t* to) const { std::copy_n(values, BLOCK, to); }
    Numbers operator+(Numbers other) const {
        for (int i = 0; i < BLOCK; i++) other.values[i] = int16_t(values[i] + other.values[i]);
        return other;
    }
    Numbers clipped(int16_t most) const {
        Numbers result;
        for (int i = 0; i < BLOCK; i++) result.values[i] = std::clamp<int16_t>(values[i], 0, most);
        return result;
    }
};

// The sums of a dense layer. Weights are laid out [input / 2][output][input % 2].
template <int OUTPUTS>
struct Products {
    uint32_t sums[OUTPUTS] = {};

    void add(const int16_t* in, int inputs, const int16_t* weights) {
        for (int i = 0; i < inputs; i += 2, weights += 2 * OUTPUTS)
            for (int o = 0; o < OUTPUTS; o++) sums[o] += uint32_t(in[i] * weights[2 * o]) + uint32_t(in[i + 1] * weights[2 * o + 1]);
    }
    Numbers result() const {  // fewer outputs than a block are repeated
        Numbers numbers;
        for (int o = 0; o < BLOCK; o++)
            numbers.values[o] = int16_t(int32_t(sums[o % OUTPUTS] + (1u << (WEIGHT_SHIFT - 1))) >> WEIGHT_SHIFT);
        return numbers;
    }
};

// weights x clipped(in).
template <int OUTPUTS>
inline Numbers dense(const int16_t* in, int inputs, const int16_t* weights) {
    Products<OUTPUTS> products;
    for (int at = 0; at < inputs; at += BLOCK)
        products.add(Numbers(in + at).clipped(ACTIVATION_MAX).values, BLOCK, weights + at * OUTPUTS);
    return products.result();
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
