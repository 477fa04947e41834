// The value network.
//
//   each board:   its open spaces -> its Prospects: see spaces.h
//   each colour:  each board's needs for it + its features -> HEAD numbers, which are summed over the colours
//   the head:     those + each board's whole + the table's features -> HEAD sums -> HIDDEN -> OUTPUTS
//   the policy:   a move's features -> one sum, in log-odds that it is the best
//
// A network may have a board layer in place of the first two, as all had before version 4:
//
//   each board:   its features -> `width` sums -> HEAD numbers for the head, by weights that depend on its role
//
// Either way a board's numbers depend on it and the bag alone, so the caller can keep them.
#pragma once
#include <cstring>

#include "azul_search/evaluation/features/blocks.h"
#include "azul_search/evaluation/kernels.h"
#include "azul_search/evaluation/spaces.h"

namespace azul {

constexpr int STANDARD_SLOTS = 71, BOARD_SLOTS = 111;  // a board has exactly one feature in each, and a gray one in all
constexpr int BOARD_FEATURES = features::LAST_OF_A_BOARD.end;
constexpr int STANDARD_BOARD_FEATURES = features::LAST_OF_A_STANDARD_BOARD.end;
constexpr int TABLE_FEATURES = features::LAST_OF_THE_TABLE.end;
constexpr int TABLE_FEATURES_FOR_TWO = features::LAST_FOR_TWO.end;
constexpr int MOVE_FEATURES = features::LAST_OF_A_MOVE.end;
constexpr int TAKE_FEATURES = features::LAST_OF_A_TAKE.end;
constexpr int COLOUR_FEATURES = features::LAST_OF_A_COLOUR.end, COLOUR_SLOTS = 2;
constexpr int ROLES = 4;
constexpr int MAX_WIDTH = 512;
constexpr int HEAD = 32;
constexpr int HIDDEN = 32;
constexpr int OUTPUTS = 16;

// What the outputs mean, to value.pxd in play and to model.py in training. For each role:
//
//   score     = its present score + GAIN_POINTS * its board's gain + RESIDUAL_POINTS * outputs[RESIDUALS + role]
//   sharpness = LEAST_SHARPNESS + (USUAL_ROOT + ROOT_STEP * outputs[SHARPNESS])^2, in log-odds a point
//   log-odds  = sharpness * score + outputs[TILTS + role]
//   margin    = its score - the best other score, which is rounded upwards where two are within DOUBT / sharpness
//
// With a board layer the margin is its present lead + RESIDUAL_POINTS * outputs[RESIDUALS + role], and stands for the score.
constexpr int RESIDUALS = 0, TILTS = RESIDUALS + ROLES, SHARPNESS = TILTS + ROLES;
constexpr float RESIDUAL_POINTS = 8, LEAST_SHARPNESS = 0.02f, USUAL_ROOT = 0.4f, ROOT_STEP = 0.25f;
constexpr float GAIN_POINTS = 4, DOUBT = 2.77f;  // 4 ln 2, which makes two equal rivals count as the log-odds count them

// What a network has if it has no board layer. In the order of the network file.
struct WallWeights {
    SpaceWeights spaces;
    int16_t colour_rows[COLOUR_FEATURES][HEAD];
    int16_t rival_weights[ROLES][NEEDS * HEAD], contest_weights[HEAD * HEAD], board_weights[ROLES][WHOLE * HEAD];
};

// Pointers into one block of weights, in the order of the network file.
struct Network {
    int width;  // of its board layer, or 0
    const int16_t *board_rows, *role_weights, *table_rows, *hidden_weights, *hidden_bias, *output_weights, *output_bias;
    const int16_t* move_weights;  // null for a network with no policy
    const WallWeights* wall;      // null for a network with a board layer
};

inline int wall_weight_count(int width) { return width ? 0 : sizeof(WallWeights) / sizeof(int16_t); }

inline int weight_count(int width) {
    return (BOARD_FEATURES + ROLES * HEAD) * width + TABLE_FEATURES * HEAD + (HEAD + 1) * HIDDEN + (HIDDEN + 1) * OUTPUTS +
           MOVE_FEATURES + wall_weight_count(width);
}

inline Network network_at(const int16_t* weights, int width) {
    auto next = [&](int count) { return (weights += count) - count; };
    auto unless_zeros = [](const int16_t* first, int count) {
        return std::count(first, first + count, 0) < count ? first : nullptr;
    };
    auto wall = width ? nullptr : reinterpret_cast<const WallWeights*>(next(wall_weight_count(width)));
    return {width,
            next(BOARD_FEATURES * width),
            next(ROLES * HEAD * width),
            next(TABLE_FEATURES * HEAD),
            next(HEAD * HIDDEN),
            next(HIDDEN),
            next(HIDDEN * OUTPUTS),
            next(OUTPUTS),
            unless_zeros(next(MOVE_FEATURES), MOVE_FEATURES),
            wall};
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
    kernels::dense<HEAD>(last->sums, network->width, network->role_weights + role * HEAD * network->width).store_at(embedding);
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

// The head's first sums, from the numbers of a board layer.
inline void add_up_boards(const int16_t* const* embeddings, int players, int16_t* sums) {
    kernels::Numbers all = embeddings[0];
    for (int role = 1; role < players; role++) all = all + embeddings[role];
    all.store_at(sums);
}

// The same from the boards' prospects, and COLOUR_SLOTS features for each colour.
template <int PLAYERS>
AZUL_NOINLINE inline void contest(const WallWeights* wall, const Prospects* const* boards, const uint16_t* colours,
                                  int16_t* sums) {
    kernels::Numbers all;
    for (int colour = 0; colour < 5; colour++, colours += COLOUR_SLOTS) {
        kernels::Products<HEAD> products;
        for (int role = 0; role < PLAYERS; role++) products.add(boards[role]->needs[colour], NEEDS, wall->rival_weights[role]);
        all = all + (products.result() + wall->colour_rows[colours[0]] + wall->colour_rows[colours[1]]).clipped(ACTIVATION_MAX);
    }
    all.store_at(sums);
    kernels::Products<HEAD> products;
    for (int role = 0; role < PLAYERS; role++) products.add(boards[role]->whole, WHOLE, wall->board_weights[role]);
    products.add(sums, HEAD, wall->contest_weights);
    products.result().store_at(sums);
}

inline void run_contest(const WallWeights* wall, const Prospects* const* boards, int players, const uint16_t* colours,
                        int16_t* sums) {
    (players == 2 ? contest<2> : players == 3 ? contest<3> : contest<4>)(wall, boards, colours, sums);
}

inline void run_head(const Network* network, int16_t* sums, const uint16_t* features, int count, int16_t* outputs) {
    alignas(64) int16_t hidden[HIDDEN];
    kernels::update(sums, network->table_rows, HEAD, features, count, nullptr, 0);
    (kernels::dense<HIDDEN>(sums, HEAD, network->hidden_weights) + network->hidden_bias).store_at(hidden);
    kernels::dense<OUTPUTS>(hidden, HIDDEN, network->output_weights).store_at(hidden);
    for (int at = 0; at <= SHARPNESS; at++) outputs[at] = int16_t(hidden[at] + network->output_bias[at]);
}

}  // namespace azul
