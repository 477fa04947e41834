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

struct Numbers {
    Register parts[BLOCK / LANES];

    Numbers() {
        for (Register& part : parts) part = all32(0);
    }
    Numbers(const int16_t* from) {
        for (int r = 0; r < BLOCK / LANES; r++) parts[r] = load(from + r * LANES);
    }
    void store_at(int16_t* to) const {
        for (int r = 0; r < BLOCK / LANES; r++) store(to + r * LANES, parts[r]);
    }
    Numbers operator+(Numbers other) const {
        for (int r = 0; r < BLOCK / LANES; r++) other.parts[r] = add16(parts[r], other.parts[r]);
        return other;
    }
    Numbers clipped(int16_t most) const {
        Numbers result;
        for (int r = 0; r < BLOCK / LANES; r++) result.parts[r] = clipped16(parts[r], most);
        return result;
    }
};

template <int OUTPUTS>
struct Products {
    static constexpr int REGISTERS = 2 * OUTPUTS / LANES;
    Sums sums[REGISTERS];

    Products() {
        for (Sums& sum : sums) sum = sums_of(1 << (WEIGHT_SHIFT - 1));
    }
    void add(const int16_t* in, int inputs, const int16_t* weights) {
        AZUL_UNROLL_TWICE  // unrolled in full, gcc multiplies all before it adds any, and runs out of registers
        for (int i = 0; i < inputs; i += 2, weights += 2 * OUTPUTS) {
            int32_t pair;
            std::memcpy(&pair, in + i, sizeof pair);
            for (int r = 0; r < REGISTERS; r++) sums[r] = add_products(sums[r], all32(pair), load(weights + r * LANES));
        }
    }
    Numbers result() const {
        Numbers numbers;
        for (int r = 0; r < BLOCK / LANES; r++) {
            const Sums pair[] = {sums[2 * r % REGISTERS], sums[(2 * r + 1) % REGISTERS]};
            numbers.parts[r] = narrowed<WEIGHT_SHIFT>(pair);
        }
        return numbers;
    }
};

template <int OUTPUTS>
inline Numbers dense(const int16_t* in, int inputs, const int16_t* weights) {
    Products<OUTPUTS> products;
    for (int at = 0; at < inputs; at += 4 * BLOCK) {
        alignas(64) int16_t clipped[4 * BLOCK];
        int count = std::min(inputs - at, 4 * BLOCK);
        uint64_t active = 0;
        for (int i = 0; i < count; i += LANES) {
            Register activations = clipped16(load(in + at + i), ACTIVATION_MAX);
            store(clipped + i, activations);
            active |= uint64_t(positive32(activations)) << i / 2;
        }
        // Skipping the inputs that are 0 pays only in a wide layer.
        if (inputs <= BLOCK)
            products.add(clipped, BLOCK, weights);
        else
            for (; active; active &= active - 1) {
                int pair = 2 * azul_lowest_bit(active);
                products.add(clipped + pair, 2, weights + (at + pair) * OUTPUTS);
            }
    }
    return products.result();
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
