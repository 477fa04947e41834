// The layers that PyTorch is slow at, on NumPy batches, and the numbers that training shares with network.h.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <memory>
#include <vector>

#include "azul_search/evaluation/network.h"
#include "azul_search/evaluation/space_gradients.h"

namespace py = pybind11;
using namespace azul;

namespace {

using Shorts = py::array_t<int16_t, py::array::c_style>;
using Floats = py::array_t<float, py::array::c_style>;

void require(bool holds, const char* message) {
    if (!holds) throw py::value_error(message);
}

void require_features(const Shorts& features, int lowest, py::ssize_t count) {
    int16_t low = 0, high = 0;
    const int16_t* values = features.data();
    for (py::ssize_t i = 0, size = features.size(); i < size; i++) low = std::min(low, values[i]), high = std::max(high, values[i]);
    require(low >= lowest && high < count, "a feature is out of range");
}

constexpr int LAYER_WEIGHTS = SPACE_LAYERS * MATRICES * MATRIX, BIASES = SPACE_LAYERS * SPACE_WIDTH;
constexpr int SPACE_WEIGHTS = SPACE_FEATURES * SPACE_WIDTH + LAYER_WEIGHTS + BIASES;

// The rows, the matrices and the biases, one after another. A copy is aligned, which NumPy's arrays are not.
struct alignas(64) SpaceFloats {
    float values[SPACE_WEIGHTS];

    training::Weights weights() {
        auto* rows = reinterpret_cast<training::Numbers*>(values);
        return {rows, rows + SPACE_FEATURES, rows + SPACE_FEATURES + LAYER_WEIGHTS / SPACE_WIDTH};
    }
};

std::unique_ptr<SpaceFloats> copy_of(const Floats& weights) {
    require(weights.size() == SPACE_WEIGHTS, "the weights must be the rows, the matrices and the biases");
    auto copy = std::make_unique<SpaceFloats>();
    std::memcpy(copy->values, weights.data(), sizeof copy->values);
    return copy;
}

const Spaces& board_at(const Shorts& boards, py::ssize_t index) {
    require(boards.ndim() == 2 && boards.shape(1) * sizeof(int16_t) == sizeof(Spaces), "boards must be [board][Spaces]");
    const Spaces& board = reinterpret_cast<const Spaces*>(boards.data())[index];
    require(board.count <= SPACES && board.slots <= SPACE_SLOTS, "a board has too many spaces or features");
    int feature = std::max(board.shared[0], board.shared[1]), places = 0;
    for (int at = 0; at < board.count; at++) {
        for (int slot = 0; slot < board.slots; slot++) feature = std::max<int>(feature, board.spaces[at].features[slot]);
        for (int kind = 0; kind < BY_WALL; kind++) places |= board.spaces[at].group(kind) >= 5 * kind + 5;
    }
    require(feature < SPACE_FEATURES && !places, "a feature is out of range");
    return board;
}

Floats sum_spaces(const Floats& weights, const Shorts& boards) {
    auto aligned = copy_of(weights);
    training::Pass pass;
    Floats sums({boards.shape(0), py::ssize_t(5), py::ssize_t(SPACE_WIDTH)});
    for (py::ssize_t i = 0; i < boards.shape(0); i++)
        std::memcpy(sums.mutable_data(i), pass.forward(aligned->weights(), board_at(boards, i)), 5 * sizeof(training::Numbers));
    return sums;
}

// To run each board again is quicker than to fetch its numbers from memory.
Floats spread_spaces(const Floats& weights, const Shorts& boards, const Floats& slopes) {
    require(slopes.size() == boards.shape(0) * 5 * SPACE_WIDTH, "each board needs a slope for each of its sums");
    auto aligned = copy_of(weights), transposed = copy_of(weights), gradients = std::make_unique<SpaceFloats>();
    for (int first = SPACE_FEATURES * SPACE_WIDTH; first < SPACE_WEIGHTS - BIASES; first += MATRIX)
        for (int at = 0; at < MATRIX; at++)
            transposed->values[first + at] = aligned->values[first + at % SPACE_WIDTH * SPACE_WIDTH + at / SPACE_WIDTH];
    training::Pass pass;
    for (py::ssize_t i = 0; i < boards.shape(0); i++) {
        const Spaces& board = board_at(boards, i);
        pass.forward(aligned->weights(), board);
        auto* by_colour = reinterpret_cast<const training::Numbers*>(slopes.data()) + 5 * i;
        pass.backward(transposed->weights(), board, by_colour, gradients->weights());
    }
    return Floats(SPACE_WEIGHTS, gradients->values);
}

// One block of every row. Side by side they fit the processor's cache, which whole rows do not.
struct alignas(64) Strip {
    float values[BLOCK];
};

// A list of features ends at its first -1.
std::vector<int> lengths_of(const Shorts& features, py::ssize_t rows, py::ssize_t width) {
    require(features.ndim() == 2 && width % BLOCK == 0, "features must be [sum][slot], and rows a whole number of blocks");
    require_features(features, -1, rows);
    std::vector<int> lengths;
    const int16_t* list = features.data();
    for (py::ssize_t i = 0, slots = features.shape(1); i < features.shape(0); i++, list += slots)
        lengths.push_back(int(std::find(list, list + slots, -1) - list));
    return lengths;
}

Floats sum_rows(const Floats& rows, const Shorts& features) {
    py::ssize_t count = rows.shape(0), width = rows.shape(1);
    std::vector<int> lengths = lengths_of(features, count, width);
    Floats result({features.shape(0), width});
    std::vector<Strip> strips(count);
    for (py::ssize_t at = 0; at < width; at += BLOCK) {
        for (py::ssize_t row = 0; row < count; row++) std::memcpy(&strips[row], rows.data() + row * width + at, sizeof(Strip));
        const int16_t* list = features.data();
        float* into = result.mutable_data() + at;
        for (int length : lengths) {
            Strip sum = {};
            for (int slot = 0; slot < length; slot++) kernels::add_block(sum.values, strips[list[slot]].values);
            std::memcpy(into, &sum, sizeof sum);
            list += features.shape(1), into += width;
        }
    }
    return result;
}

Floats spread_rows(const Floats& sums, const Shorts& features, py::ssize_t rows) {
    py::ssize_t width = sums.shape(1);
    std::vector<int> lengths = lengths_of(features, rows, width);
    require(sums.shape(0) == features.shape(0), "each sum needs its features");
    Floats result({rows, width});
    std::vector<Strip> strips;
    for (py::ssize_t at = 0; at < width; at += BLOCK) {
        strips.assign(rows, Strip{});
        const int16_t* list = features.data();
        const float* from = sums.data() + at;
        for (int length : lengths) {
            Strip sum;
            std::memcpy(&sum, from, sizeof sum);
            for (int slot = 0; slot < length; slot++) kernels::add_block(strips[list[slot]].values, sum.values);
            list += features.shape(1), from += width;
        }
        float* into = result.mutable_data() + at;
        for (py::ssize_t row = 0; row < rows; row++) std::memcpy(into + row * width, &strips[row], sizeof(Strip));
    }
    return result;
}

}  // namespace

PYBIND11_MODULE(_kernels, module) {
    module.def("sum_spaces", &sum_spaces, "For each board, its last layer's sum for each colour.");
    module.def("spread_spaces", &spread_spaces, "The gradient of sum_spaces.");
    module.def("sum_rows", &sum_rows, "For each list of features, the sum of their rows.");
    module.def("spread_rows", &spread_rows, "The gradient of sum_rows.");
    module.attr("ACTIVATION_ONE") = ACTIVATION_ONE;
    module.attr("ACTIVATION_MAX") = ACTIVATION_MAX;
    module.attr("WEIGHT_ONE") = 1 << WEIGHT_SHIFT;
    module.attr("BOARD_FEATURES") = BOARD_FEATURES;
    module.attr("TABLE_FEATURES") = TABLE_FEATURES;
    module.attr("MOVE_FEATURES") = MOVE_FEATURES;
    module.attr("SPACE_FEATURES") = SPACE_FEATURES;
    module.attr("COLOUR_FEATURES") = COLOUR_FEATURES;
    module.attr("COLOUR_SLOTS") = COLOUR_SLOTS;
    module.attr("SPACE_WIDTH") = SPACE_WIDTH;
    module.attr("SPACE_LAYERS") = SPACE_LAYERS;
    module.attr("SPACE_MAX") = SPACE_MAX;
    module.attr("MATRICES") = int(MATRICES);
    module.attr("NEEDS") = NEEDS;
    module.attr("WHOLE") = WHOLE;
    module.attr("GAIN_POINTS") = GAIN_POINTS;
    module.attr("DOUBT") = DOUBT;
    module.attr("BLOCK") = BLOCK;
    module.attr("MAX_WIDTH") = MAX_WIDTH;
    module.attr("ROLES") = ROLES;
    module.attr("HEAD") = HEAD;
    module.attr("HIDDEN") = HIDDEN;
    module.attr("OUTPUTS") = OUTPUTS;
    module.attr("RESIDUALS") = RESIDUALS;
    module.attr("TILTS") = TILTS;
    module.attr("SHARPNESS") = SHARPNESS;
    module.attr("RESIDUAL_POINTS") = RESIDUAL_POINTS;
    module.attr("LEAST_SHARPNESS") = LEAST_SHARPNESS;
    module.attr("USUAL_ROOT") = USUAL_ROOT;
    module.attr("ROOT_STEP") = ROOT_STEP;
}
