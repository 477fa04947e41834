// The kernels of kernels.h, written once over the operations of registers.h.
#pragma once

namespace vector {

constexpr int LANES = sizeof(Register) / sizeof(int16_t);

template <int REGISTERS>
inline void update_block(int16_t* sums, const int16_t* rows, int width, const uint16_t* added, int adds,
                         const uint16_t* removed, int removes) {
    Register block[REGISTERS];
    for (int r = 0; r < REGISTERS; r++) block[r] = load(sums + r * LANES);
    for (int k = 0; k < adds; k++)
        for (int r = 0; r < REGISTERS; r++) block[r] = add16(block[r], load(rows + added[k] * width + r * LANES));
    for (int k = 0; k < removes; k++)
        for (int r = 0; r < REGISTERS; r++)
            block[r] = subtract16(block[r], load(rows + removed[k] * width + r * LANES));
    for (int r = 0; r < REGISTERS; r++) store(sums + r * LANES, block[r]);
}

inline void update(int16_t* sums, const int16_t* rows, int width, const uint16_t* added, int adds,
                   const uint16_t* removed, int removes) {
    constexpr int WIDE = std::min(4 * BLOCK, 8 * LANES);  // more than 8 registers would spill
    int at = 0;
    for (; at + WIDE <= width; at += WIDE)
        update_block<WIDE / LANES>(sums + at, rows + at, width, added, adds, removed, removes);
    for (; at < width; at += BLOCK)
        update_block<BLOCK / LANES>(sums + at, rows + at, width, added, adds, removed, removes);
}

template <int OUTPUTS>
inline void dense(int16_t* out, const int16_t* in, int inputs, const int16_t* weights) {
    constexpr int REGISTERS = 2 * OUTPUTS / LANES;
    Sums sums[REGISTERS];
    for (Sums& sum : sums) sum = sums_of(1 << (WEIGHT_SHIFT - 1));
    for (int at = 0; at < inputs; at += 4 * BLOCK) {
        alignas(64) int32_t pairs[2 * BLOCK];
        int count = std::min(inputs - at, 4 * BLOCK);
        uint64_t active = 0;
        for (int i = 0; i < count; i += LANES) {
            Register activations = clipped16(load(in + at + i), ACTIVATION_MAX);
            store(pairs + i / 2, activations);
            active |= uint64_t(positive32(activations)) << i / 2;
        }
        auto add_pair = [&](int pair) {
            const int16_t* row = weights + (at + 2 * pair) * OUTPUTS;
            for (int r = 0; r < REGISTERS; r++)
                sums[r] = add_products(sums[r], all32(pairs[pair]), load(row + r * LANES));
        };
        // Skipping the inputs that are 0 pays only in a wide layer.
        if (inputs <= BLOCK)
            for (int pair = 0; pair < BLOCK / 2; pair++) add_pair(pair);
        else
            for (; active; active &= active - 1) add_pair(azul_lowest_bit(active));
    }
    for (int o = 0; o < OUTPUTS; o += NARROWED) add_narrowed<WEIGHT_SHIFT>(out + o, sums + 2 * o / LANES);
}

inline uint32_t differences(const uint16_t* a, const uint16_t* b) {
    uint32_t bits = 0;
    for (int i = 0; i < BLOCK; i += LANES) bits |= differing16(load(a + i), load(b + i)) << i;
    return bits;
}

inline void add_block(float* into, const float* from) {
    for (int i = 0; i < BLOCK; i += LANES / 2) add_floats(into + i, from + i);
}

}  // namespace vector
