// How the network sees one tiled board: the same weights serve each open space of its wall.
//
//   a space:    its features -> SPACE_WIDTH numbers
//   each layer: those, and their sums over the space's row, its column, its colour and the wall -> as many again
//   the board:  each colour's sum -> NEEDS numbers, and the wall's sum -> WHOLE numbers
#pragma once
#include <cstring>

#include "azul_search/evaluation/features/blocks.h"
#include "azul_search/evaluation/kernels.h"

namespace azul {

constexpr int SPACE_FEATURES = features::LAST_OF_A_SPACE.end;
constexpr int SPACE_WIDTH = BLOCK, SPACE_LAYERS = 2;
constexpr int SPACES = 25, SPACE_SLOTS = 7, SHARED_SLOTS = 2;
constexpr int SPACE_MAX = 1279;  // clips a space's numbers, so that their sum over a wall fits 16 bits
constexpr int NEEDS = 8, WHOLE = 16;

// A space is in one group of each kind. A layer has a matrix for each kind, and one for the space's own numbers.
enum Group { BY_ROW, BY_COLUMN, BY_COLOUR, BY_WALL, OWN, MATRICES };
constexpr int GROUPS = 5 * BY_WALL + 1;  // numbered from 5 times their kind
constexpr int MATRIX = SPACE_WIDTH * SPACE_WIDTH;

struct Space {
    uint16_t features[SPACE_SLOTS];
    uint16_t place;  // three bits each for its row, its column and its colour

    int group(int kind) const { return 5 * kind + (place >> 3 * kind & 7); }
};

struct Spaces {
    uint16_t count, slots;          // in use, of the spaces and of each one's features
    uint16_t shared[SHARED_SLOTS];  // features that all of them have
    Space spaces[SPACES];
};

// In the order of the network file.
struct SpaceWeights {
    int16_t rows[SPACE_FEATURES][SPACE_WIDTH];
    int16_t matrices[SPACE_LAYERS][MATRICES][MATRIX], biases[SPACE_LAYERS][SPACE_WIDTH];
    // No kernel is narrower than WHOLE outputs, and no bias than a block. What is not used is 0.
    int16_t need_weights[SPACE_WIDTH * WHOLE], need_bias[BLOCK], whole_weights[SPACE_WIDTH * WHOLE], whole_bias[BLOCK];
};

// All that the rest of the network needs of a board.
struct Prospects {
    int16_t needs[5][NEEDS], whole[WHOLE];
    int16_t gain;  // the first of `whole`, before it is clipped
};

template <int OUTPUTS>
inline kernels::Numbers product(const int16_t* in, const int16_t* weights) {
    kernels::Products<OUTPUTS> products;
    products.add(in, SPACE_WIDTH, weights);
    return products.result();
}

// One board's numbers between two layers.
struct alignas(64) Layer {
    int16_t spaces[SPACES][SPACE_WIDTH], groups[GROUPS][SPACE_WIDTH];

    // `numbers_of` gives a space's next numbers, and may read its present ones.
    template <typename Function>
    void fill(const Spaces* board, Function numbers_of) {
        kernels::Numbers wall;
        for (auto& group : groups) wall.store_at(group), azul_barrier(group);  // memset() is slow to start
        for (int at = 0; at < board->count; at++) {
            const Space& space = board->spaces[at];
            kernels::Numbers numbers = numbers_of(space, spaces[at]).clipped(SPACE_MAX);
            numbers.store_at(spaces[at]);
            for (int kind = 0; kind < BY_WALL; kind++) (numbers + groups[space.group(kind)]).store_at(groups[space.group(kind)]);
            wall = wall + numbers;
        }
        wall.store_at(groups[GROUPS - 1]);
    }
};

AZUL_NOINLINE inline void embed_spaces(const SpaceWeights* weights, const Spaces* board, Prospects* prospects) {
    Layer layer;
    kernels::Numbers shared = kernels::Numbers(weights->rows[board->shared[0]]) + weights->rows[board->shared[1]];
    layer.fill(board, [&](const Space& space, const int16_t*) {
        kernels::Numbers sum = shared;
        for (int slot = 0; slot < SPACE_SLOTS - 1; slot++) sum = sum + weights->rows[space.features[slot]];
        return board->slots == SPACE_SLOTS ? sum + weights->rows[space.features[SPACE_SLOTS - 1]] : sum;
    });
    alignas(64) int16_t heard[GROUPS][SPACE_WIDTH];
    for (int depth = 0; depth < SPACE_LAYERS; depth++) {
        const auto& matrices = weights->matrices[depth];
        for (int group = 0; group < GROUPS; group++)
            product<SPACE_WIDTH>(layer.groups[group], matrices[group / 5]).store_at(heard[group]);
        shared = kernels::Numbers(weights->biases[depth]) + heard[GROUPS - 1];
        layer.fill(board, [&](const Space& space, const int16_t* own) {
            kernels::Numbers groups = shared + heard[space.group(BY_ROW)] + heard[space.group(BY_COLUMN)];
            return product<SPACE_WIDTH>(own, matrices[OWN]) + groups + heard[space.group(BY_COLOUR)];
        });
    }
    for (int colour = 0; colour < 5; colour++) {
        shared = product<WHOLE>(layer.groups[5 * BY_COLOUR + colour], weights->need_weights) + weights->need_bias;
        shared.clipped(ACTIVATION_MAX).store_at(heard[colour]);
        std::memcpy(prospects->needs[colour], heard[colour], sizeof prospects->needs[colour]);
    }
    shared = product<WHOLE>(layer.groups[GROUPS - 1], weights->whole_weights) + weights->whole_bias;
    shared.store_at(heard[0]);
    shared.clipped(ACTIVATION_MAX).store_at(heard[1]);
    prospects->gain = heard[0][0];
    std::memcpy(prospects->whole, heard[1], sizeof prospects->whole);
}

}  // namespace azul
