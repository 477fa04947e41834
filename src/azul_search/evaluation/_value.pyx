"""The evaluation as Python sees it: values for the engine, and inputs for training."""
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport int16_t, uint16_t, uint64_t

from azul_core.move cimport Move, move_for
from azul_core.position cimport Position
from azul_core.rules.board cimport Board
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves, play
from azul_core.rules.state cimport State

from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.evaluation.features.blocks cimport LAST_OF_A_BOARD, LAST_OF_A_MOVE, LAST_OF_THE_TABLE, MAX_AXES, Block
from azul_search.evaluation.features.board cimport board_features
from azul_search.evaluation.features.table cimport table_features, table_slots
from azul_search.evaluation.network cimport board_slots
from azul_search.evaluation.noisy_move cimport noisy_choice
from azul_search.evaluation.policy cimport MAX_MOVE_SLOTS, move_features, score_moves
from azul_search.evaluation.summary cimport Summary, summarise
from azul_search.evaluation.value cimport Outlook, Roles, assign_roles, evaluate


cdef dict blocks_up_to(const Block* last):
    # By name and in order: each block's first feature, and its shape.
    if last == NULL:
        return {}
    shape = tuple([last.shape[axis] for axis in range(MAX_AXES) if last.shape[axis]])
    return blocks_up_to(last.previous) | {last.name.decode(): (last.start, shape)}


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


def inputs_of(Evaluator evaluator not None, list positions not None, int players, bint gray):
    """A row of 16-bit numbers a position: the first role's seat, the leads by role, each board's features by role,
    and the table's features, padded with -1."""
    cdef Py_ssize_t columns = 1 + players * (1 + board_slots(gray)) + table_slots(players)
    cdef bytearray rows = bytearray(b"\xff") * (2 * columns * len(positions))
    cdef uint16_t* cell = <uint16_t*>PyByteArray_AS_STRING(rows)
    cdef Position position
    cdef Roles roles
    cdef Board tiled
    cdef uint16_t* features
    cdef const int16_t* move_weights = evaluator.state.network.move_weights
    cdef Summary summary
    cdef int role
    if not evaluator.state.network.width:
        raise ValueError("The hand-made evaluation has no inputs")
    for position in positions:
        if position is None or position.state.players != players or position.state.gray != gray:
            raise ValueError(f"Every position must have {players} players and the same wall")
        assign_roles(&evaluator.state, &position.state, players, &roles)
        cell[0] = roles.first_seat
        for role in range(players):
            cell[1 + role] = <int16_t>roles.leads[role]
            summarise(roles.boards[role], gray, move_weights, &tiled, &summary)
            features = cell + 1 + players + role * board_slots(gray)
            board_features(&position.state, gray, roles.boards[role], &tiled, &summary, features)
        cell += columns - table_slots(players)
        table_features(&position.state, players, roles.boards, roles.summaries, roles.leads, roles.first_seat, cell)
        cell += table_slots(players)
    return rows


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
