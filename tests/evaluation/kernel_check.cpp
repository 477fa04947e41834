// Compares the vector kernels with the plain loops on random numbers of every size, overflow included.
#include <cstdio>
#include <random>
#include <vector>

#include "azul_search/evaluation/kernels.h"

static std::mt19937 dice(1);

static std::vector<int16_t> numbers(int count, int bits) {
    std::vector<int16_t> values(count);
    for (int16_t& value : values) value = int16_t(int16_t(dice()) >> (16 - bits));
    return values;
}

template <typename Numbers>
static std::vector<int16_t> stored(Numbers block) {
    std::vector<int16_t> values(azul::BLOCK);
    block.store_at(values.data());
    return values;
}

template <int OUTPUTS>
static bool dense_agrees(int inputs, int bits) {
    auto in = numbers(inputs, bits), weights = numbers(inputs * OUTPUTS, bits), bias = numbers(azul::BLOCK, bits);
    auto plain = azul::plain::dense<OUTPUTS>(in.data(), inputs, weights.data()) + bias.data();
    auto vector = azul::vector::dense<OUTPUTS>(in.data(), inputs, weights.data()) + bias.data();
    return stored(plain) == stored(vector) && stored(plain.clipped(1279)) == stored(vector.clipped(1279));
}

// Unlike dense(), these take inputs of any size.
static bool products_agree(int inputs, int bits) {
    auto in = numbers(inputs, bits), weights = numbers(inputs * 32, bits);
    azul::plain::Products<32> plain;
    azul::vector::Products<32> vector;
    plain.add(in.data(), inputs, weights.data());
    vector.add(in.data(), inputs, weights.data());
    return stored(plain.result()) == stored(vector.result());
}

static bool update_agrees(int width, int bits) {
    const uint16_t added[] = {3, 0, 7, 7}, removed[] = {5, 1};
    auto rows = numbers(8 * width, bits), plain = numbers(width, bits);
    auto vector = plain;
    azul::plain::update(plain.data(), rows.data(), width, added, 4, removed, 2);
    azul::vector::update(vector.data(), rows.data(), width, added, 4, removed, 2);
    return plain == vector;
}

static bool differences_agree(int bits) {
    auto a = numbers(azul::BLOCK, bits), b = numbers(azul::BLOCK, bits % 3 + 1);
    auto first = reinterpret_cast<const uint16_t*>(a.data()), second = reinterpret_cast<const uint16_t*>(b.data());
    return azul::plain::differences(first, second) == azul::vector::differences(first, second);
}

static bool add_block_agrees(int bits) {
    auto a = numbers(azul::BLOCK, bits), b = numbers(azul::BLOCK, bits);
    std::vector<float> plain(a.begin(), a.end()), vector = plain, from(b.begin(), b.end());
    azul::plain::add_block(plain.data(), from.data());
    azul::vector::add_block(vector.data(), from.data());
    return plain == vector;
}

int main() {
    int cases = 0, agreed = 0;
    for (int width = 32; width <= 512; width += 32)
        for (int bits = 2; bits <= 16; bits++, cases++)
            agreed += dense_agrees<16>(width, bits) && dense_agrees<32>(width, bits) && update_agrees(width, bits) &&
                      products_agree(width, bits) && differences_agree(bits) && add_block_agrees(bits);
    std::printf("%d lanes: %d of %d\n", azul::vector::LANES, agreed, cases);
}
