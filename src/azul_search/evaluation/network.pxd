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
        COLOUR_SLOTS
        SPACE_SLOTS
        ROLES
        MAX_WIDTH
        HEAD
        OUTPUTS
        RESIDUALS
        TILTS
        SHARPNESS

    const float RESIDUAL_POINTS, LEAST_SHARPNESS, USUAL_ROOT, ROOT_STEP, GAIN_POINTS, DOUBT

    cdef struct Space:
        uint16_t features[SPACE_SLOTS]
        uint16_t place

    cdef struct Spaces:
        uint16_t count
        uint16_t slots
        uint16_t shared[2]
        Space spaces[25]

    cdef struct Prospects:
        int16_t gain

    cdef struct SpaceWeights:
        pass

    cdef struct WallWeights:
        SpaceWeights spaces

    cdef struct Network:
        int width
        const int16_t* table_rows
        const int16_t* move_weights
        const WallWeights* wall

    cdef struct Accumulator:
        pass

    int wall_weight_count(int width) noexcept
    int weight_count(int width) noexcept
    Network network_at(const int16_t* weights, int width) noexcept
    int board_slots(bint gray) noexcept
    void embed_board(
        const Network* network, Accumulator* last, bint gray, const uint16_t* features, int role, int16_t* embedding
    ) noexcept
    int run_policy(const int16_t* move_weights, const uint16_t* features, int count) noexcept
    void embed_spaces(const SpaceWeights* weights, const Spaces* board, Prospects* prospects) noexcept
    void add_up_boards(const int16_t** embeddings, int players, int16_t* sums) noexcept
    void run_contest(
        const WallWeights* wall, const Prospects** boards, int players, const uint16_t* colours, int16_t* sums
    ) noexcept
    void run_head(const Network* network, int16_t* sums, const uint16_t* features, int count, int16_t* outputs) noexcept
