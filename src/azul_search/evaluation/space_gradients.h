// The layers of spaces.h in floating point, and their gradient. For training, where PyTorch takes several times as long.
#pragma once
#include "azul_search/evaluation/spaces.h"

namespace azul::training {

#if !defined(__GNUC__)
using Lanes = float;
#elif defined(__AVX2__)
using Lanes = float __attribute__((vector_size(32), aligned(4), may_alias));
#else
using Lanes = float __attribute__((vector_size(16), aligned(4), may_alias));
#endif

constexpr int PARTS = SPACE_WIDTH * sizeof(float) / sizeof(Lanes);
constexpr float CEILING = float(SPACE_MAX) / ACTIVATION_ONE;
constexpr int AT_ONCE = 5;  // spaces or groups that one pass over a matrix serves

struct Numbers {
    Lanes parts[PARTS];

    void operator+=(const Numbers& other) {
        for (int part = 0; part < PARTS; part++) parts[part] += other.parts[part];
    }
    void clip() {
        const Lanes zero = {}, ceiling = zero + CEILING;
        for (int part = 0; part < PARTS; part++) {
            parts[part] = parts[part] > zero ? parts[part] : zero;
            parts[part] = parts[part] < ceiling ? parts[part] : ceiling;
        }
    }
    void clear_where_clipped(const Numbers& clipped) {
        const Lanes zero = {}, ceiling = zero + CEILING;
        for (int part = 0; part < PARTS; part++) {
            parts[part] = clipped.parts[part] > zero ? parts[part] : zero;
            parts[part] = clipped.parts[part] < ceiling ? parts[part] : zero;
        }
    }
};

// The weights, or their gradients. A matrix is SPACE_WIDTH Numbers, one for each input.
struct Weights {
    Numbers *rows, *matrices, *biases;

    Numbers* matrix(int layer, int kind) const { return matrices + (layer * MATRICES + kind) * SPACE_WIDTH; }
};

// out[i] += the sum over k of factors[i * STEP + k * K_STEP] * terms[k], for COUNT values of i.
template <int COUNT, int STEP, int K_STEP>
inline void add_terms(Numbers* out, const float* factors, const Numbers* terms, int count) {
    for (int part = 0; part < PARTS; part += 2) {
        Lanes sums[COUNT][2];
        for (int i = 0; i < COUNT; i++) sums[i][0] = out[i].parts[part], sums[i][1] = out[i].parts[part + 1];
#pragma GCC unroll 1
        for (int k = 0; k < count; k++)
            for (int i = 0; i < COUNT; i++) {
                sums[i][0] += factors[i * STEP + k * K_STEP] * terms[k].parts[part];
                sums[i][1] += factors[i * STEP + k * K_STEP] * terms[k].parts[part + 1];
            }
        for (int i = 0; i < COUNT; i++) out[i].parts[part] = sums[i][0], out[i].parts[part + 1] = sums[i][1];
    }
}

// out += in x matrix. Beyond one, the count is rounded up to a multiple of AT_ONCE.
AZUL_NOINLINE inline void add_products(Numbers* out, const Numbers* in, int count, const Numbers* matrix) {
    if (count == 1) return add_terms<1, 0, 1>(out, reinterpret_cast<const float*>(in), matrix, SPACE_WIDTH);
    for (int at = 0; at < count; at += AT_ONCE)
        add_terms<AT_ONCE, SPACE_WIDTH, 1>(out + at, reinterpret_cast<const float*>(in + at), matrix, SPACE_WIDTH);
}

AZUL_NOINLINE inline void add_matrix_gradient(Numbers* matrix, const Numbers* in, const Numbers* slopes, int count) {
    for (int input = 0; input < SPACE_WIDTH; input += 4)
        add_terms<4, 1, SPACE_WIDTH>(matrix + input, reinterpret_cast<const float*>(in) + input, slopes, count);
}

inline int groups_of(int kind) { return kind == BY_WALL ? 1 : 5; }

inline void gather(const Spaces& board, const Numbers* spaces, Numbers* groups) {
    std::fill_n(groups, GROUPS, Numbers{});
    for (int at = 0; at < board.count; at++)
        for (int kind = 0; kind < BY_WALL; kind++) groups[board.spaces[at].group(kind)] += spaces[at];
    for (int row = 0; row < 5; row++) groups[GROUPS - 1] += groups[row];
}

inline void scatter(const Spaces& board, const Numbers* groups, Numbers* spaces) {
    for (int at = 0; at < board.count; at++) {
        Numbers sum = groups[GROUPS - 1];
        for (int kind = 0; kind < BY_WALL; kind++) sum += groups[board.spaces[at].group(kind)];
        spaces[at] = sum;
    }
}

// One board's numbers before each layer, and after the last.
struct alignas(64) Pass {
    Numbers spaces[SPACE_LAYERS + 1][SPACES] = {}, groups[SPACE_LAYERS + 1][GROUPS] = {};
    Numbers slopes[SPACES] = {}, earlier_slopes[SPACES] = {};

    // Returns each colour's sum.
    const Numbers* forward(const Weights& weights, const Spaces& board) {
        Numbers shared = {};
        for (int feature : board.shared) shared += weights.rows[feature];
        for (int at = 0; at < board.count; at++) {
            Numbers sum = shared;
            for (int slot = 0; slot < board.slots; slot++) sum += weights.rows[board.spaces[at].features[slot]];
            spaces[0][at] = sum;
        }
        for (int layer = 0;; layer++) {
            for (int at = 0; at < board.count; at++) spaces[layer][at].clip();
            gather(board, spaces[layer], groups[layer]);
            if (layer == SPACE_LAYERS) return groups[layer] + 5 * BY_COLOUR;
            alignas(64) Numbers heard[GROUPS] = {};
            heard[GROUPS - 1] = weights.biases[layer];
            for (int kind = 0; kind < OWN; kind++)
                add_products(heard + 5 * kind, groups[layer] + 5 * kind, groups_of(kind), weights.matrix(layer, kind));
            scatter(board, heard, spaces[layer + 1]);
            std::fill(spaces[layer + 1] + board.count, spaces[layer + 1] + rounded_up(board), Numbers{});
            add_products(spaces[layer + 1], spaces[layer], board.count, weights.matrix(layer, OWN));
        }
    }

    // After forward(), for the slopes of the colours' sums. `transposed` has each matrix transposed.
    void backward(const Weights& transposed, const Spaces& board, const Numbers* by_colour, const Weights& gradients) {
        for (int at = 0; at < board.count; at++) slopes[at] = by_colour[board.spaces[at].group(BY_COLOUR) - 5 * BY_COLOUR];
        alignas(64) Numbers heard[GROUPS];
        for (int layer = SPACE_LAYERS;;) {
            for (int at = 0; at < board.count; at++) slopes[at].clear_where_clipped(spaces[layer][at]);
            gather(board, slopes, heard);
            if (--layer < 0) break;
            alignas(64) Numbers of_groups[GROUPS] = {};
            gradients.biases[layer] += heard[GROUPS - 1];
            for (int kind = 0; kind < OWN; kind++) {
                add_matrix_gradient(gradients.matrix(layer, kind), groups[layer] + 5 * kind, heard + 5 * kind, groups_of(kind));
                add_products(of_groups + 5 * kind, heard + 5 * kind, groups_of(kind), transposed.matrix(layer, kind));
            }
            add_matrix_gradient(gradients.matrix(layer, OWN), spaces[layer], slopes, board.count);
            scatter(board, of_groups, earlier_slopes);
            std::fill(earlier_slopes + board.count, earlier_slopes + rounded_up(board), Numbers{});
            add_products(earlier_slopes, slopes, board.count, transposed.matrix(layer, OWN));
            std::copy_n(earlier_slopes, board.count, slopes);
        }
        for (int feature : board.shared) gradients.rows[feature] += heard[GROUPS - 1];
        for (int at = 0; at < board.count; at++)
            for (int slot = 0; slot < board.slots; slot++) gradients.rows[board.spaces[at].features[slot]] += slopes[at];
    }

private:
    static int rounded_up(const Spaces& board) { return (board.count + AT_ONCE - 1) / AT_ONCE * AT_ONCE; }
};

}  // namespace azul::training
