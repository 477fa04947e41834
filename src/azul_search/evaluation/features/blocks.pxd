# Cython's view of blocks.h.
from libc.stdint cimport uint64_t


cdef extern from "azul_search/evaluation/features/blocks.h" namespace "azul::features" nogil:
    enum:
        MAX_AXES

    cdef cppclass Block:
        const char* name
        const Block* previous
        int start
        int shape[MAX_AXES]

    cdef cppclass Shaped:
        int start
        int at(...) noexcept  # the C++ compiler checks that there is an index for each axis
        uint64_t cells(...) noexcept

    const Block LAST_OF_A_SPACE, LAST_OF_A_COLOUR, LAST_OF_A_BOARD, LAST_OF_THE_TABLE, LAST_OF_A_MOVE
    Shaped GAME, PROGRESS, ACROSS, DOWN, OF_COLOUR, ITS_LINE, EXPECTED, WORTH, GRAY_SPACE
    Shaped TO_COME, DEAL_SIZE, GROUPED, REMAINING
    Shaped ROW, COLUMN, COLOUR, LINE, POINTS, BONUSES, CHOICE
    Shaped BEST_SPACE, ROW_NEED, COLUMN_NEED, COLOUR_NEED, BAG
    Shaped ROOM, USE, STARTED, OFFER
    Shaped OPEN_ROW, OPEN_COLUMN, OPEN_COLOUR, OPEN_SPACE
    Shaped FIT, FLOORED, LEAD, SUPPLY, DANGER, STAGE, MARKER
    Shaped CONTEST, GLUT, STAKE, TURNS, LEFTOVER, GAIN, GROUP
    Shaped TAKEN, DENIED, SPARED, PUSHED, HEAPED, LEFT
    Shaped FILLED, DROPPED, UNFILLED, SCORED, IN_COLUMN, IN_COLOUR, IN_ROW, CLOSED, SHARED, BESIDE
    Shaped ALONG_ROW, ALONG_COLUMN, GAINED, COLUMN_LEFT, ROW_LEFT, COLOUR_LEFT, FOLLOWING, COLUMN_KEPT, COLOUR_KEPT
