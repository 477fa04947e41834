// The value network.
//
//   each board:  its features -> `width` sums -> HEAD numbers, by weights that depend on when it moves next
//   the head:    those numbers + the table's features -> HEAD sums -> HIDDEN -> OUTPUTS
//   the policy:  a move's features -> one sum, in log-odds that it is the best
//
// All boards share the first layer. A board's HEAD numbers depend on it and the bag alone, so the caller can keep them.
#pragma once
#include <cstring>

#include "azul_search/evaluation/features/blocks.h"
#include "azul_search/evaluation/kernels.h"

namespace azul {

constexpr int STANDARD_SLOTS = 71, BOARD_SLOTS = 111;  // a board has exactly one feature in each, and a gray one in all
constexpr int BOARD_FEATURES = features::LAST_OF_A_BOARD.end;
constexpr int STANDARD_BOARD_FEATURES = features::LAST_OF_A_STANDARD_BOARD.end;
constexpr int TABLE_FEATURES = features::LAST_OF_THE_TABLE.end;
constexpr int TABLE_FEATURES_FOR_TWO = features::LAST_FOR_TWO.end;
constexpr int MOVE_FEATURES = features::LAST_OF_A_MOVE.end;
constexpr int TAKE_FEATURES = features::LAST_OF_A_TAKE.end;
constexpr int ROLES = 4;
constexpr int MAX_WIDTH = 512;
constexpr int HEAD = 32;
constexpr int HIDDEN = 32;
constexpr int OUTPUTS = 16;

// What the outputs mean, to value.pxd in play and to model.py in training. For each role:
//
//   margin    = its present lead + RESIDUAL_POINTS * outputs[RESIDUALS + role]
//   sharpness = LEAST_SHARPNESS + (USUAL_ROOT + ROOT_STEP * outputs[SHARPNESS])^2, in log-odds a point
//   log-odds  = sharpness * margin + outputs[TILTS + role]
constexpr int RESIDUALS = 0, TILTS = RESIDUALS + ROLES, SHARPNESS = TILTS + ROLES;
constexpr float RESIDUAL_POINTS = 8, LEAST_SHARPNESS = 0.02f, USUAL_ROOT = 0.4f, ROOT_STEP = 0.25f;

// Pointers into one block of weights, in the order of the network file.
struct Network {
    int width;
    const int16_t *board_rows, *role_weights, *table_rows, *hidden_weights, *hidden_bias, *output_weights, *output_bias;
    const int16_t* move_weights;  // null for a network with no policy
};

inline int weight_count(int width) {
    return (BOARD_FEATURES + ROLES * HEAD) * width + TABLE_FEATURES * HEAD + (HEAD + 1) * HIDDEN + (HIDDEN + 1) * OUTPUTS +
           MOVE_FEATURES;
}

inline Network network_at(const int16_t* weights, int width) {
    auto next = [&](int count) { return (weights += count) - count; };
    auto unless_zeros = [](const int16_t* first, int count) {
        return std::count(first, first + count, 0) < count ? first : nullptr;
    };
    return {width,
            next(BOARD_FEATURES * width),
            next(ROLES * HEAD * width),
            next(TABLE_FEATURES * HEAD),
            next(HEAD * HIDDEN),
            next(HIDDEN),
            next(HIDDEN * OUTPUTS),
            next(OUTPUTS),
            unless_zeros(next(MOVE_FEATURES), MOVE_FEATURES)};
}

// The first layer for the last board that was seen. All 0 is a valid start.
struct Accumulator {
    int16_t sums[MAX_WIDTH];
    uint16_t features[BOARD_SLOTS];
    int32_t slots;
};

// Brings the accumulator to this board by the features that changed, and writes the board's HEAD numbers.
template <int SLOTS>
AZUL_NOINLINE inline void embed(const Network* network, Accumulator* last, const uint16_t* features, int role,
                                int16_t* embedding) {
    uint16_t added[SLOTS], removed[SLOTS];
    int changes = 0;
    for (int done = 0; done < SLOTS; done += BLOCK) {
        int at = std::min(done, SLOTS - BLOCK);  // the last block overlaps the one before
        for (uint32_t bits = kernels::differences(features + at, last->features + at) >> (done - at); bits; bits &= bits - 1) {
            int slot = done + azul_lowest_bit(bits);
            added[changes] = features[slot], removed[changes++] = last->features[slot];
        }
    }
    if (last->slots == SLOTS && 2 * changes < SLOTS) {
        kernels::update(last->sums, network->board_rows, network->width, added, changes, removed, changes);
    } else {
        std::memset(last->sums, 0, network->width * sizeof(int16_t));
        kernels::update(last->sums, network->board_rows, network->width, features, SLOTS, nullptr, 0);
    }
    std::memcpy(last->features, features, SLOTS * sizeof(uint16_t));
    last->slots = SLOTS;
    std::memset(embedding, 0, HEAD * sizeof(int16_t));
    kernels::dense<HEAD>(embedding, last->sums, network->width, network->role_weights + role * HEAD * network->width);
}

inline int board_slots(bool gray) { return gray ? BOARD_SLOTS : STANDARD_SLOTS; }

inline void embed_board(const Network* network, Accumulator* last, bool gray, const uint16_t* features, int role,
                        int16_t* embedding) {
    (gray ? embed<BOARD_SLOTS> : embed<STANDARD_SLOTS>)(network, last, features, role, embedding);
}

inline int run_policy(const int16_t* move_weights, const uint16_t* features, int count) {
    int sum = 0;
    for (int slot = 0; slot < count; slot++) sum += move_weights[features[slot]];
    return sum;
}

inline void run_head(const Network* network, const int16_t* const* embeddings, int players, const uint16_t* features,
                     int count, int16_t* outputs) {
    alignas(64) int16_t sums[HEAD], hidden[HIDDEN];
    const uint16_t whole = 0;
    azul_copy(sums, embeddings[0], sizeof sums);
    for (int role = 1; role < players; role++) kernels::update(sums, embeddings[role], HEAD, &whole, 1, nullptr, 0);
    kernels::update(sums, network->table_rows, HEAD, features, count, nullptr, 0);
    azul_copy(hidden, network->hidden_bias, sizeof hidden);
    kernels::dense<HIDDEN>(hidden, sums, HEAD, network->hidden_weights);
    azul_copy(outputs, network->output_bias, OUTPUTS * sizeof(int16_t));
    kernels::dense<OUTPUTS>(outputs, hidden, HIDDEN, network->output_weights);
}

}  // namespace azul
