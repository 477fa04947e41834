# Cython's view of network.h.
from libc.stdint cimport int16_t, uint16_t


cdef extern from "azul_search/evaluation/network.h" namespace "azul" nogil:
    enum:
        ACTIVATION_ONE
        BLOCK
        STANDARD_SLOTS
        BOARD_SLOTS
        BOARD_FEATURES
        STANDARD_BOARD_FEATURES
        TABLE_FEATURES
        TABLE_FEATURES_FOR_TWO
        MOVE_FEATURES
        TAKE_FEATURES
        ROLES
        MAX_WIDTH
        HEAD
        OUTPUTS
        RESIDUALS
        TILTS
        SHARPNESS

    const float RESIDUAL_POINTS, LEAST_SHARPNESS, USUAL_ROOT, ROOT_STEP

    cdef struct Network:
        int width
        const int16_t* move_weights

    cdef struct Accumulator:
        pass

    int weight_count(int width) noexcept
    Network network_at(const int16_t* weights, int width) noexcept
    int board_slots(bint gray) noexcept
    void embed_board(
        const Network* network, Accumulator* last, bint gray, const uint16_t* features, int role, int16_t* embedding
    ) noexcept
    int run_policy(const int16_t* move_weights, const uint16_t* features, int count) noexcept
    void run_head(
        const Network* network,
        const int16_t** embeddings,
        int players,
        const uint16_t* features,
        int count,
        int16_t* outputs,
    ) noexcept
