# How likely each move is to be the best, for the price of about one evaluation.
from libc.stdint cimport int16_t, uint16_t, uint32_t

from azul_core.machine.bits cimport least
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport (
    MAX_MOVES,
    MoveCode,
    colour_of,
    destination_of,
    source_of,
    takes_marker,
    tiles_taken,
)
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER, FACTORY_TILES
from azul_core.rules.tiles cimport COLOURS

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.features.placements cimport PLACEMENT_SLOTS, Tiling, placement_features, survey_tiling
from azul_search.evaluation.features.takes cimport (
    MAX_DESTINATION_SLOTS,
    MAX_TAKE_SLOTS,
    Draft,
    destination_features,
    survey_draft,
    take_features,
)
from azul_search.evaluation.network cimport ACTIVATION_ONE, run_policy
from azul_search.evaluation.value cimport Roles, assign_roles


cdef enum:
    MAX_MOVE_SLOTS = MAX_TAKE_SLOTS + MAX_DESTINATION_SLOTS
    NO_GAP = 0x7FFFFFFF
    SCORE_LIMIT = 1 << 20  # which no sum of a move's 16-bit weights reaches
    HANDS = COLOURS * (FACTORY_TILES + 1)  # a colour, and so many from a factory or all from the center
    POLICY_SIXTEENTH = 32  # of a log-odds


cdef inline bint has_policy(const EvalState* evaluator) noexcept nogil:
    return evaluator.network.move_weights != NULL


cdef inline void survey(EvalState* evaluator, const State* state, Draft* draft) noexcept nogil:
    cdef Roles roles
    assign_roles(evaluator, state, state.players, &roles)
    survey_draft(state, roles.boards, roles.summaries, roles.leads[0], draft)


cdef inline int features_of_destination(
    const State* state, const Draft* draft, MoveCode move, uint16_t* features
) noexcept nogil:
    cdef bint marker = takes_marker(state, source_of(move))
    return destination_features(
        state, draft, colour_of(move), tiles_taken(state, move), marker, destination_of(move), features
    )


cdef inline void move_features(
    EvalState* evaluator, const State* state, const MoveCode* moves, int count, uint16_t* rows
) noexcept nogil:
    # For training: fills the start of each move's row of MAX_MOVE_SLOTS.
    cdef const Board* board = &state.boards[state.turn]
    cdef Tiling tiling
    cdef Draft draft
    cdef int at, taken
    if state.table.sources:
        survey(evaluator, state, &draft)
    elif count:
        survey_tiling(board, colour_of(moves[0]), &tiling)
    for at in range(count):
        if state.table.sources:
            taken = take_features(state, &draft, source_of(moves[at]), colour_of(moves[at]), rows)
            features_of_destination(state, &draft, moves[at], rows + taken)
        else:
            placement_features(board, &tiling, colour_of(moves[at]), destination_of(moves[at]), rows)
        rows += <int>MAX_MOVE_SLOTS


cdef inline void score_placements(
    const int16_t* weights, const Board* board, const MoveCode* moves, int count, int* scores
) noexcept nogil:
    cdef uint16_t features[PLACEMENT_SLOTS]
    cdef Tiling tiling
    cdef int at
    if count:
        survey_tiling(board, colour_of(moves[0]), &tiling)
    for at in range(count):
        placement_features(board, &tiling, colour_of(moves[at]), destination_of(moves[at]), features)
        scores[at] = run_policy(weights, features, PLACEMENT_SLOTS)


cdef inline int handmade_score(const State* state, MoveCode move) noexcept nogil:
    # For an evaluation with no policy: place many tiles, drop few, and fill a line. It has no view on gray columns.
    if not state.table.sources:
        return 0
    cdef int taken = tiles_taken(state, move), room = line_room(state.boards[state.turn].lines, destination_of(move))
    cdef int placed = least(taken, room)
    return ACTIVATION_ONE * (3 * placed - 2 * taken + 2 * (placed == room > 0)) // 4


cdef inline void score_moves(
    EvalState* evaluator, const State* state, const MoveCode* moves, int count, int* scores
) noexcept nogil:
    # For moves as distinct_moves() lists them. In log-odds, of which ACTIVATION_ONE is 1.
    cdef const int16_t* weights = evaluator.network.move_weights
    cdef uint16_t features[MAX_MOVE_SLOTS]
    cdef int by_hand[HANDS][6]  # equal hands from different factories have the same destinations
    cdef uint32_t known = 0
    cdef Draft draft
    cdef int at = 0, take, take_score, hand, source, colour
    cdef int* placed
    if not weights:
        for at in range(count):
            scores[at] = handmade_score(state, moves[at])
        return
    if not state.table.sources:
        score_placements(weights, &state.boards[state.turn], moves, count, scores)
        return
    survey(evaluator, state, &draft)
    while at < count:
        take, source, colour = moves[at] >> 3, source_of(moves[at]), colour_of(moves[at])
        take_score = run_policy(weights, features, take_features(state, &draft, source, colour, features))
        hand = colour + COLOURS * (0 if source == CENTER else tiles_taken(state, moves[at]))
        while at < count and moves[at] >> 3 == take:
            placed = &by_hand[hand][destination_of(moves[at])]
            if not known >> hand & 1:
                placed[0] = run_policy(weights, features, features_of_destination(state, &draft, moves[at], features))
            scores[at] = take_score + placed[0]
            at += 1
        known |= 1U << hand


cdef inline int keep_likeliest(MoveCode* moves, int* scores, int count, int limit, int gap) noexcept nogil:
    # Brings to the front, in order, the moves that score within the gap of the best, up to the limit. Counts them.
    cdef uint32_t keys[MAX_MOVES + 7]  # the score, made positive, above the move
    cdef uint32_t key = 1U << 31, step
    cdef int i, rank
    for i in range(count):
        keys[i] = (scores[i] + <int>SCORE_LIMIT << 10) + 1023 - moves[i]
    for i in range(7):
        keys[count + i] = 0
    for rank in range(least(limit, count)):
        # The least step down to another key. Greater keys wrap around, so the loop has no branch and is vectorised.
        step = key
        for i in range(count + 7 & ~7):
            step = min(step, key - 1 - keys[i])
        key -= step + 1
        if rank and scores[0] - (<int>(key >> 10) - <int>SCORE_LIMIT) > gap:
            return rank
        moves[rank], scores[rank] = 1023 - (key & 1023), <int>(key >> 10) - <int>SCORE_LIMIT
    return least(limit, count)
