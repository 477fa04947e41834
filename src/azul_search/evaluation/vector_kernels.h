// The kernels of kernels.h for AVX2 and AVX-512. They differ only in these few operations on a register.
#pragma once

namespace vector {

#if defined(__AVX512BW__) || defined(AZUL_EMULATED_AVX512)
using Register = __m512i;
inline Register load(const void* from) { return _mm512_loadu_si512(from); }
inline void store(void* to, Register a) { _mm512_storeu_si512(to, a); }
inline Register all32(int32_t value) { return _mm512_set1_epi32(value); }
inline Register add16(Register a, Register b) { return _mm512_add_epi16(a, b); }
inline Register subtract16(Register a, Register b) { return _mm512_sub_epi16(a, b); }
inline Register add32(Register a, Register b) { return _mm512_add_epi32(a, b); }
inline void add_floats(float* to, const float* from) {
    _mm512_storeu_ps(to, _mm512_add_ps(_mm512_loadu_ps(to), _mm512_loadu_ps(from)));
}
inline Register multiply_pairs(Register a, Register b) { return _mm512_madd_epi16(a, b); }
inline Register clipped(Register a) {
    return _mm512_min_epi16(_mm512_max_epi16(a, all32(0)), _mm512_set1_epi16(ACTIVATION_MAX));
}
inline uint64_t positive_pairs(Register a) { return _mm512_cmpgt_epi32_mask(a, all32(0)); }
// The low halves of 16 sums, scaled down.
inline __m256i narrowed(const Register* sums) {
    Register scaled = _mm512_srli_epi32(sums[0], WEIGHT_SHIFT);
    return _mm512_castsi512_si256(_mm512_permutexvar_epi16(
        _mm512_set_epi32(0, 0, 0, 0, 0, 0, 0, 0, 0x1e001c, 0x1a0018, 0x160014, 0x120010, 0xe000c, 0xa0008, 0x60004, 0x20000),
        scaled));
}
#else
using Register = __m256i;
inline Register load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
inline void store(void* to, Register a) { _mm256_storeu_si256(static_cast<__m256i*>(to), a); }
inline Register all32(int32_t value) { return _mm256_set1_epi32(value); }
inline Register add16(Register a, Register b) { return _mm256_add_epi16(a, b); }
inline Register subtract16(Register a, Register b) { return _mm256_sub_epi16(a, b); }
inline Register add32(Register a, Register b) { return _mm256_add_epi32(a, b); }
inline void add_floats(float* to, const float* from) {
    _mm256_storeu_ps(to, _mm256_add_ps(_mm256_loadu_ps(to), _mm256_loadu_ps(from)));
}
inline Register multiply_pairs(Register a, Register b) { return _mm256_madd_epi16(a, b); }
inline Register clipped(Register a) {
    return _mm256_min_epi16(_mm256_max_epi16(a, all32(0)), _mm256_set1_epi16(ACTIVATION_MAX));
}
inline uint64_t positive_pairs(Register a) {
    return uint64_t(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(a, all32(0)))));
}
// The low halves of 16 sums, scaled down. Packing interleaves the two registers, and the permute undoes that.
inline __m256i narrowed(const Register* sums) {
    auto low_half = [](Register a) { return _mm256_srli_epi32(_mm256_slli_epi32(a, 16 - WEIGHT_SHIFT), 16); };
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(low_half(sums[0]), low_half(sums[1])), 0b11'01'10'00);
}
#endif

constexpr int LANES = sizeof(Register) / sizeof(int16_t);

template <int REGISTERS>
inline void update_block(int16_t* sums, const int16_t* rows, int width, const uint16_t* added, int adds,
                         const uint16_t* removed, int removes) {
    Register block[REGISTERS];
    for (int r = 0; r < REGISTERS; r++) block[r] = load(sums + r * LANES);
    for (int k = 0; k < adds; k++)
        for (int r = 0; r < REGISTERS; r++) block[r] = add16(block[r], load(rows + added[k] * width + r * LANES));
    for (int k = 0; k < removes; k++)
        for (int r = 0; r < REGISTERS; r++) block[r] = subtract16(block[r], load(rows + removed[k] * width + r * LANES));
    for (int r = 0; r < REGISTERS; r++) store(sums + r * LANES, block[r]);
}

inline void update(int16_t* sums, const int16_t* rows, int width, const uint16_t* added, int adds,
                   const uint16_t* removed, int removes) {
    int at = 0;
    for (; at + 4 * BLOCK <= width; at += 4 * BLOCK)
        update_block<4 * BLOCK / LANES>(sums + at, rows + at, width, added, adds, removed, removes);
    for (; at < width; at += BLOCK) update_block<BLOCK / LANES>(sums + at, rows + at, width, added, adds, removed, removes);
}

template <int OUTPUTS>
inline void dense(int16_t* out, const int16_t* in, int inputs, const int16_t* weights) {
    constexpr int REGISTERS = 2 * OUTPUTS / LANES;
    Register sums[REGISTERS];
    for (Register& sum : sums) sum = all32(1 << (WEIGHT_SHIFT - 1));
    for (int at = 0; at < inputs; at += 4 * BLOCK) {
        alignas(64) int32_t pairs[2 * BLOCK];
        int count = std::min(inputs - at, 4 * BLOCK);
        uint64_t active = 0;
        for (int i = 0; i < count; i += LANES) {
            Register activations = clipped(load(in + at + i));
            store(pairs + i / 2, activations);
            active |= positive_pairs(activations) << i / 2;
        }
        auto add_pair = [&](int pair) {
            const int16_t* row = weights + (at + 2 * pair) * OUTPUTS;
            for (int r = 0; r < REGISTERS; r++)
                sums[r] = add32(sums[r], multiply_pairs(all32(pairs[pair]), load(row + r * LANES)));
        };
        // Skipping the inputs that are 0 pays only in a wide layer.
        if (inputs <= BLOCK)
            for (int pair = 0; pair < BLOCK / 2; pair++) add_pair(pair);
        else
            for (; active; active &= active - 1) add_pair(azul_lowest_bit(active));
    }
    for (int o = 0; o < OUTPUTS; o += 16) {
        auto* sixteen = reinterpret_cast<__m256i*>(out + o);
        _mm256_storeu_si256(sixteen, _mm256_add_epi16(_mm256_loadu_si256(sixteen), narrowed(sums + 2 * o / LANES)));
    }
}

inline uint32_t differences(const uint16_t* a, const uint16_t* b) {
    auto same = [&](int at) {
        return _mm256_cmpeq_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(a + at)),
                                  _mm256_loadu_si256(reinterpret_cast<const __m256i*>(b + at)));
    };
    return ~uint32_t(_mm256_movemask_epi8(_mm256_permute4x64_epi64(_mm256_packs_epi16(same(0), same(16)), 0b11'01'10'00)));
}

inline void add_block(float* into, const float* from) {
    for (int i = 0; i < BLOCK; i += LANES / 2) add_floats(into + i, from + i);
}

}  // namespace vector
