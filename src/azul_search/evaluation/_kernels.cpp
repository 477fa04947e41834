// The network on NumPy batches: the very code that the search runs, and the sparse layer that training needs.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <vector>

#include "azul_search/evaluation/network.h"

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

Shorts outputs(const Shorts& weights, int width, const Shorts& boards, const Shorts& tables) {
    require(width > 0 && width <= MAX_WIDTH && width % BLOCK == 0 && weights.size() == weight_count(width),
            "the weights do not fit the width");
    bool gray = boards.ndim() == 3 && boards.shape(2) == BOARD_SLOTS;
    require(boards.ndim() == 3 && boards.shape(1) >= 2 && boards.shape(1) <= ROLES &&
                boards.shape(2) == board_slots(gray),
            "boards must be [position][role][slot]");
    require(tables.ndim() == 2 && tables.shape(0) == boards.shape(0), "tables must be [position][slot]");
    require_features(boards, 0, BOARD_FEATURES);
    require_features(tables, -1, TABLE_FEATURES);

    Network network = network_at(weights.data(), width);
    Accumulator accumulators[ROLES] = {};
    int16_t embeddings[ROLES][HEAD];
    const int16_t* by_role[ROLES] = {embeddings[0], embeddings[1], embeddings[2], embeddings[3]};
    int players = int(boards.shape(1));
    Shorts result({boards.shape(0), py::ssize_t(OUTPUTS)});
    std::vector<uint16_t> features;
    for (py::ssize_t i = 0; i < boards.shape(0); i++) {
        for (int role = 0; role < players; role++)
            embed_board(&network, &accumulators[role], gray, reinterpret_cast<const uint16_t*>(boards.data(i, role)),
                        role, embeddings[role]);
        features.clear();
        for (py::ssize_t slot = 0; slot < tables.shape(1); slot++)
            if (tables.at(i, slot) >= 0) features.push_back(uint16_t(tables.at(i, slot)));
        run_head(&network, by_role, players, features.data(), int(features.size()), result.mutable_data(i));
    }
    return result;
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
    module.def("outputs", &outputs, "The network's raw outputs for each position.");
    module.def("sum_rows", &sum_rows, "For each list of features, the sum of their rows.");
    module.def("spread_rows", &spread_rows, "The gradient of sum_rows.");
    module.def("board_slots", &board_slots, "How many features a gray or a standard board has.");
    module.attr("ACTIVATION_ONE") = ACTIVATION_ONE;
    module.attr("ACTIVATION_MAX") = ACTIVATION_MAX;
    module.attr("WEIGHT_ONE") = 1 << WEIGHT_SHIFT;
    module.attr("BOARD_FEATURES") = BOARD_FEATURES;
    module.attr("TABLE_FEATURES") = TABLE_FEATURES;
    module.attr("MOVE_FEATURES") = MOVE_FEATURES;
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
