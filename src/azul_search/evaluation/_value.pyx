"""The evaluation as Python sees it: values for the engine, and inputs for training."""
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport uint16_t, uint64_t
from libcpp.vector cimport vector

from azul_core.machine.rng cimport Rng, random_below, seeded_rng
from azul_core.move cimport Move, move_for
from azul_core.position cimport Position
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves, play
from azul_core.rules.state cimport DEAL, State, add_bonuses, phase_of

from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.evaluation.features.blocks cimport (
    LAST_OF_A_BOARD,
    LAST_OF_A_COLOUR,
    LAST_OF_A_MOVE,
    LAST_OF_A_SPACE,
    LAST_OF_THE_TABLE,
    MAX_AXES,
    Block,
)
from azul_search.evaluation.inputs cimport board_columns, input_columns, write_inputs
from azul_search.evaluation.noisy_move cimport noisy_choice
from azul_search.evaluation.policy cimport MAX_MOVE_SLOTS, move_features, score_moves
from azul_search.evaluation.targets cimport DEALT, EXPLORED, SEARCHED, Step, Traces, average_deal, value_of, work_back
from azul_search.evaluation.value cimport Outlook, evaluate, final_outlook


cdef dict blocks_up_to(const Block* last):
    # By name and in order: each block's first feature, and its shape.
    if last == NULL:
        return {}
    shape = tuple([last.shape[axis] for axis in range(MAX_AXES) if last.shape[axis]])
    return blocks_up_to(last.previous) | {last.name.decode(): (last.start, shape)}


SPACE_BLOCKS = blocks_up_to(&LAST_OF_A_SPACE)
COLOUR_BLOCKS = blocks_up_to(&LAST_OF_A_COLOUR)
BOARD_BLOCKS = blocks_up_to(&LAST_OF_A_BOARD)
TABLE_BLOCKS = blocks_up_to(&LAST_OF_THE_TABLE)
MOVE_BLOCKS = blocks_up_to(&LAST_OF_A_MOVE)
MOVE_SLOTS = <int>MAX_MOVE_SLOTS


cdef tuple by_seat(const Outlook* outlook, int players):
    return (
        tuple([outlook.win[seat] for seat in range(players)]),
        tuple([outlook.margin[seat] for seat in range(players)]),
    )


def outlook_of(Evaluator evaluator not None, Position position not None):
    """Win chances and margins, by seat."""
    cdef Outlook outlook
    evaluate(&evaluator.state, &position.state, &outlook)
    return by_seat(&outlook, position.state.players)


def noisy_move(
    Evaluator evaluator not None,
    Position position not None,
    list moves not None,
    double noise,
    bint blocks,
    uint64_t seed,
):
    """The best of these legal moves, to a player who looks one move ahead and misjudges each by `noise` points."""
    cdef MoveCode codes[MAX_MOVES]
    cdef int at, count = min(len(moves), <int>MAX_MOVES)
    for at in range(count):
        codes[at] = (<Move?>moves[at]).code
    return move_for(noisy_choice(&evaluator.state, &position.state, codes, count, noise, blocks, seed))


def columns_of(Evaluator evaluator not None, Position kind not None, bint brief):
    """How many numbers inputs.pxd gives each board of such a game, and the whole position."""
    if not evaluator.state.network.table_rows:
        raise ValueError("The hand-made evaluation has no inputs")
    return board_columns(&evaluator.state, &kind.state, brief), input_columns(&evaluator.state, &kind.state, brief)


cdef const State* state_like(Position position, Position kind) except NULL:
    if position is None or position.state.players != kind.state.players or position.state.gray != kind.state.gray:
        raise ValueError(f"Every position must have {kind.state.players} players and the same wall")
    return &position.state


def inputs_of(Evaluator evaluator not None, list positions not None, Position kind not None):
    """A row for each position."""
    cdef Py_ssize_t at, columns = columns_of(evaluator, kind, False)[1]
    cdef bytearray rows = bytearray(2 * columns * len(positions))
    cdef uint16_t* cells = <uint16_t*>PyByteArray_AS_STRING(rows)
    for at in range(len(positions)):
        write_inputs(&evaluator.state, state_like(positions[at], kind), False, cells + at * columns)
    return rows


cdef class Lessons:
    """Positions that are taken from games: a row of inputs for each, and its target as an Outlook."""

    cdef readonly bytearray rows, targets
    cdef bytearray row
    cdef vector[size_t] due  # the steps of the present game that were taken
    cdef bint brief

    def __cinit__(self, Evaluator evaluator, Position kind, bint brief):
        self.rows, self.targets, self.brief = bytearray(), bytearray(), brief
        self.row = bytearray(2 * columns_of(evaluator, kind, brief)[1])

    cdef take(self, Evaluator evaluator, const State* state, size_t step):
        write_inputs(&evaluator.state, state, self.brief, <uint16_t*>PyByteArray_AS_STRING(self.row))
        self.rows += self.row
        self.due.push_back(step)

    cdef end_game(self, const Step* steps):
        cdef size_t at
        for at in self.due:
            self.targets += (<char*>&steps[at].value)[:sizeof(Outlook)]
        self.due.clear()


def lessons_of(
    Evaluator evaluator not None, list games not None, Position kind not None, Traces traces, strides, uint64_t seed
):
    """Replays games, for three Lessons: every round's end, and at random one in so many of the other positions, in full
    and in brief.

    A game is its start, its legal moves with the position after each deal, and a byte for each move: 1 if random.
    """
    cdef Lessons ends = Lessons(evaluator, kind, False), full = Lessons(evaluator, kind, False)
    cdef Lessons brief = Lessons(evaluator, kind, True), lessons
    cdef int full_stride = strides[0], brief_stride = strides[1], moves
    cdef vector[Step] steps
    cdef Rng rng = seeded_rng(seed)
    cdef State state
    cdef Step step
    cdef Outlook result
    cdef tuple played
    cdef bytes explored
    for start, played, explored in games:
        state, moves = state_like(start, kind)[0], 0
        steps.clear()
        for each in played:
            step.value = value_of(&evaluator.state, &state)
            if type(each) is Position:
                ends.take(evaluator, &state, steps.size())
                step.kind, step.average_deal = DEALT, average_deal(&evaluator.state, &state, traces.deals, &rng)
                state = state_like(each, kind)[0]
            else:
                if not random_below(&rng, full_stride):
                    full.take(evaluator, &state, steps.size())
                if not random_below(&rng, brief_stride):
                    brief.take(evaluator, &state, steps.size())
                step.kind = EXPLORED if explored[moves] else SEARCHED
                play(&state, (<Move?>each).code)
                moves += 1
            steps.push_back(step)
        result = value_of(&evaluator.state, &state)
        if phase_of(&state) == DEAL:  # stopped at the round limit
            add_bonuses(&state)
            final_outlook(&state, &result)
        work_back(steps.data(), steps.size(), result, &traces)
        for lessons in ends, full, brief:
            lessons.end_game(steps.data())
    return ends, full, brief


def moves_of(Evaluator evaluator not None, Position position not None):
    """The distinct moves, the mover's margin after each, and a row of each one's features, padded with -1."""
    cdef MoveCode moves[MAX_MOVES]
    cdef int at, count = distinct_moves(&position.state, moves)
    cdef bytearray rows = bytearray(b"\xff") * (2 * MAX_MOVE_SLOTS * count)
    cdef list margins = []
    cdef Outlook outlook
    cdef State child
    move_features(&evaluator.state, &position.state, moves, count, <uint16_t*>PyByteArray_AS_STRING(rows))
    for at in range(count):
        child = position.state
        play(&child, moves[at])
        evaluate(&evaluator.state, &child, &outlook)
        margins.append(outlook.margin[position.state.turn])
    return [move_for(moves[at]) for at in range(count)], margins, rows


def policy_of(Evaluator evaluator not None, Position position not None):
    """The policy's sum for each of the distinct moves."""
    cdef MoveCode moves[MAX_MOVES]
    cdef int scores[MAX_MOVES]
    cdef int at, count = distinct_moves(&position.state, moves)
    score_moves(&evaluator.state, &position.state, moves, count, scores)
    return [scores[at] for at in range(count)]
