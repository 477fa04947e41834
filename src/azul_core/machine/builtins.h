// Every compiler built-in that the project uses, for gcc and clang, and for MSVC.
#pragma once
#include <atomic>
#include <cstdint>
#include <cstring>

#if !defined(_MSC_VER)
#define AZUL_NOINLINE __attribute__((noinline))
#define AZUL_UNROLL_TWICE _Pragma("GCC unroll 2")
inline int azul_lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
inline int azul_highest_bit(uint32_t bits) { return 31 ^ __builtin_clz(bits); }
inline void azul_prefetch(const void* address) { __builtin_prefetch(address); }
inline void azul_barrier(const void* address) { asm volatile("" : : "r"(address) : "memory"); }
#else
#include <intrin.h>
#define AZUL_NOINLINE __declspec(noinline)
#define AZUL_UNROLL_TWICE
#pragma fp_contract(off)  // before 2022 it fuses multiply-adds unasked
inline int azul_lowest_bit(uint64_t bits) {
    unsigned long at;
#if defined(_WIN64)
    _BitScanForward64(&at, bits);
#else
    if (!_BitScanForward(&at, uint32_t(bits))) _BitScanForward(&at, uint32_t(bits >> 32)), at += 32;
#endif
    return int(at);
}
inline int azul_highest_bit(uint32_t bits) {
    unsigned long at;
    _BitScanReverse(&at, bits);
    return int(at);
}
#if defined(_M_X64) || defined(_M_IX86)
inline void azul_prefetch(const void* address) { _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0); }
#else
inline void azul_prefetch(const void* address) { __prefetch(address); }
#endif
inline void azul_barrier(const void* address) {
    static const void* volatile escaped;
    escaped = address;
    std::atomic_signal_fence(std::memory_order_seq_cst);
}
#endif

#if defined(_MSC_VER) && defined(__AVX2__)
inline int azul_popcount(uint32_t bits) { return int(__popcnt(bits)); }
#elif defined(__POPCNT__) || defined(__aarch64__) || defined(__wasm__)
inline int azul_popcount(uint32_t bits) { return __builtin_popcount(bits); }
#else
// Without the instruction the built-in is a library call, which is slower than this.
inline int azul_popcount(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return int(((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}
#endif

// For a constant size. Under generic tuning, gcc's own memcpy moves only 16 bytes at a time.
inline void azul_copy(void* into, const void* from, size_t size) {
    size_t done = 0;
#if defined(__GNUC__) && defined(__AVX2__)
    typedef char Block __attribute__((vector_size(32), aligned(1), may_alias));
#pragma GCC unroll 8
    for (size_t at = 0; at < size / 32; at++) static_cast<Block*>(into)[at] = static_cast<const Block*>(from)[at];
    done = size / 32 * 32;
#endif
    std::memcpy(static_cast<char*>(into) + done, static_cast<const char*>(from) + done, size - done);
}

// Moves eight floats a share of the way to others. The build keeps compilers from doing this in vectors unasked.
inline void azul_move_towards(float* values, const float* targets, float share) {
#if defined(__GNUC__)
    typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));
    Eight* moved = reinterpret_cast<Eight*>(values);
    *moved += share * (*reinterpret_cast<const Eight*>(targets) - *moved);
#else
    for (int at = 0; at < 8; at++) values[at] += share * (targets[at] - values[at]);
#endif
}

// azul_cpuid gives EAX, EBX, ECX and EDX. All are 0 for a leaf that the processor does not have.
#if defined(_MSC_VER) && defined(_M_X64)
inline void azul_cpuid(uint32_t leaf, uint32_t* registers) {
    int words[4];
    __cpuidex(words, int(leaf & 0x80000000u), 0);  // the last leaf of this range
    bool present = leaf <= uint32_t(words[0]);
    __cpuidex(words, int(leaf), 0);
    for (int i = 0; i < 4; i++) registers[i] = present ? uint32_t(words[i]) : 0;
}
inline uint32_t azul_xgetbv() { return uint32_t(_xgetbv(0)); }
#elif defined(__x86_64__)
#include <cpuid.h>
inline void azul_cpuid(uint32_t leaf, uint32_t* registers) {
    std::memset(registers, 0, 4 * sizeof(uint32_t));
    __get_cpuid_count(leaf, 0, &registers[0], &registers[1], &registers[2], &registers[3]);
}
inline uint32_t azul_xgetbv() {
    uint32_t low, high;
    asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#else
inline void azul_cpuid(uint32_t, uint32_t* registers) { std::memset(registers, 0, 4 * sizeof(uint32_t)); }
inline uint32_t azul_xgetbv() { return 0; }
#endif

inline uint32_t azul_saved_registers() {
    uint32_t registers[4];
    azul_cpuid(1, registers);
    return registers[2] >> 27 & 1 ? azul_xgetbv() : 0;  // without OSXSAVE, XGETBV would trap
}

// Words that threads share without a lock: each access is whole, and orders nothing else.
static_assert(sizeof(std::atomic<uint64_t>) == sizeof(uint64_t) && std::atomic<uint64_t>::is_always_lock_free);
inline uint64_t azul_load(const uint64_t* word) {
    return reinterpret_cast<const std::atomic<uint64_t>*>(word)->load(std::memory_order_relaxed);
}
inline void azul_store(uint64_t* word, uint64_t value) {
    reinterpret_cast<std::atomic<uint64_t>*>(word)->store(value, std::memory_order_relaxed);
}
