// The thin vector layer: the same few operations on a register, for each instruction set.
//
//   load, store       at any alignment
//   all32             one value in every 32-bit lane
//   add16, subtract16 wrapping, in 16-bit lanes
//   clipped16         each 16-bit lane within [0, most]
//   differing16       a bit for each 16-bit lane in which two registers differ
//   positive32        a bit for each 32-bit lane above 0
//   add_products      each 32-bit sum += its two 16-bit lanes of a x those of b, wrapping. sums_of starts them.
//   narrowed          the low halves of two registers of sums, shifted right
//   add_floats        a register's worth of floats in memory += as many others
#pragma once
#include <cstdint>

#define AZUL_HAS_REGISTERS

#if defined(__AVX2__)
#include <immintrin.h>
namespace azul::vector {
using Register = __m256i;
using Sums = Register;
inline Register load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
inline void store(void* to, Register a) { _mm256_storeu_si256(static_cast<__m256i*>(to), a); }
inline Register all32(int32_t value) { return _mm256_set1_epi32(value); }
inline Register add16(Register a, Register b) { return _mm256_add_epi16(a, b); }
inline Register subtract16(Register a, Register b) { return _mm256_sub_epi16(a, b); }
inline Register clipped16(Register a, int16_t most) {
    return _mm256_min_epi16(_mm256_max_epi16(a, all32(0)), _mm256_set1_epi16(most));
}
inline uint32_t differing16(Register a, Register b) {
    Register same = _mm256_cmpeq_epi16(a, b);
    return 0xffff ^ _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(same), _mm256_extracti128_si256(same, 1)));
}
inline uint32_t positive32(Register a) {
    return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(a, all32(0))));
}
inline Sums sums_of(int32_t value) { return all32(value); }
inline Sums add_products(Sums sums, Register a, Register b) { return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)); }
template <int SHIFT>
inline Register narrowed(const Sums* sums) {
    auto low_half = [](Sums a) { return _mm256_srli_epi32(_mm256_slli_epi32(a, 16 - SHIFT), 16); };
    Register interleaved = _mm256_packus_epi32(low_half(sums[0]), low_half(sums[1]));
    return _mm256_permute4x64_epi64(interleaved, 0b11'01'10'00);
}
inline void add_floats(float* to, const float* from) {
    _mm256_storeu_ps(to, _mm256_add_ps(_mm256_loadu_ps(to), _mm256_loadu_ps(from)));
}
}  // namespace azul::vector

#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
namespace azul::vector {
using Register = v128_t;
using Sums = Register;
inline Register load(const void* from) { return wasm_v128_load(from); }
inline void store(void* to, Register a) { wasm_v128_store(to, a); }
inline Register all32(int32_t value) { return wasm_i32x4_splat(value); }
inline Register add16(Register a, Register b) { return wasm_i16x8_add(a, b); }
inline Register subtract16(Register a, Register b) { return wasm_i16x8_sub(a, b); }
inline Register clipped16(Register a, int16_t most) {
    return wasm_i16x8_min(wasm_i16x8_max(a, all32(0)), wasm_i16x8_splat(most));
}
inline uint32_t differing16(Register a, Register b) { return 0xff ^ wasm_i16x8_bitmask(wasm_i16x8_eq(a, b)); }
inline uint32_t positive32(Register a) { return wasm_i32x4_bitmask(wasm_i32x4_gt(a, all32(0))); }
inline Sums sums_of(int32_t value) { return all32(value); }
inline Sums add_products(Sums sums, Register a, Register b) { return wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(a, b)); }
template <int SHIFT>
inline Register narrowed(const Sums* sums) {
    auto low_half = [](Sums a) { return wasm_i32x4_shr(wasm_i32x4_shl(a, 16 - SHIFT), 16); };
    return wasm_i16x8_narrow_i32x4(low_half(sums[0]), low_half(sums[1]));
}
inline void add_floats(float* to, const float* from) { store(to, wasm_f32x4_add(load(to), load(from))); }
}  // namespace azul::vector

#elif defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
namespace azul::vector {
using Register = __m128i;
using Sums = Register;
inline Register load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
inline void store(void* to, Register a) { _mm_storeu_si128(static_cast<__m128i*>(to), a); }
inline Register all32(int32_t value) { return _mm_set1_epi32(value); }
inline Register add16(Register a, Register b) { return _mm_add_epi16(a, b); }
inline Register subtract16(Register a, Register b) { return _mm_sub_epi16(a, b); }
inline Register clipped16(Register a, int16_t most) {
    return _mm_min_epi16(_mm_max_epi16(a, all32(0)), _mm_set1_epi16(most));
}
inline uint32_t differing16(Register a, Register b) {
    return 0xff ^ _mm_movemask_epi8(_mm_packs_epi16(_mm_cmpeq_epi16(a, b), all32(0)));
}
inline uint32_t positive32(Register a) { return _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(a, all32(0)))); }
inline Sums sums_of(int32_t value) { return all32(value); }
inline Sums add_products(Sums sums, Register a, Register b) { return _mm_add_epi32(sums, _mm_madd_epi16(a, b)); }
template <int SHIFT>
inline Register narrowed(const Sums* sums) {
    auto low_half = [](Sums a) { return _mm_srai_epi32(_mm_slli_epi32(a, 16 - SHIFT), 16); };
    return _mm_packs_epi32(low_half(sums[0]), low_half(sums[1]));
}
inline void add_floats(float* to, const float* from) {
    _mm_storeu_ps(to, _mm_add_ps(_mm_loadu_ps(to), _mm_loadu_ps(from)));
}
}  // namespace azul::vector

#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#include <arm_neon.h>
namespace azul::vector {
using Register = int16x8_t;
// NEON multiplies and adds in one step, but not in pairs. So a pair's two products are summed apart until the end.
struct Sums {
    int32x4_t low, high;
};
inline Register load(const void* from) { return vld1q_s16(static_cast<const int16_t*>(from)); }
inline void store(void* to, Register a) {
    vst1q_u8(static_cast<uint8_t*>(to), vreinterpretq_u8_s16(a));  // bytes alias any type
}
inline Register all32(int32_t value) { return vreinterpretq_s16_s32(vdupq_n_s32(value)); }
inline Register add16(Register a, Register b) {
    return vreinterpretq_s16_u16(vaddq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
}
inline Register subtract16(Register a, Register b) {
    return vreinterpretq_s16_u16(vsubq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
}
inline Register clipped16(Register a, int16_t most) { return vminq_s16(vmaxq_s16(a, all32(0)), vdupq_n_s16(most)); }
inline uint32_t differing16(Register a, Register b) {
    static constexpr uint16_t BITS[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vbicq_u16(vld1q_u16(BITS), vceqq_s16(a, b)));
}
inline uint32_t positive32(Register a) {
    static constexpr uint32_t BITS[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vld1q_u32(BITS), vcgtzq_s32(vreinterpretq_s32_s16(a))));
}
inline Sums sums_of(int32_t value) {
    int32x4_t first_of_each_pair = vreinterpretq_s32_u64(vdupq_n_u64(uint32_t(value)));
    return {first_of_each_pair, first_of_each_pair};
}
inline Sums add_products(Sums sums, Register a, Register b) {
    return {vmlal_s16(sums.low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sums.high, a, b)};
}
template <int SHIFT>
inline Register narrowed(const Sums* sums) {
    auto low_half = [](Sums a) { return vshrn_n_s32(vpaddq_s32(a.low, a.high), SHIFT); };
    return vcombine_s16(low_half(sums[0]), low_half(sums[1]));
}
inline void add_floats(float* to, const float* from) { vst1q_f32(to, vaddq_f32(vld1q_f32(to), vld1q_f32(from))); }
}  // namespace azul::vector

#else
#undef AZUL_HAS_REGISTERS
#endif
