# A position's worth to each seat, with no search.
from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memcpy

from azul_core.machine.bits cimport least, mix, most, popcount
from azul_core.rules.board cimport Board
from azul_core.rules.state cimport IN_CENTER, MAX_PLAYERS, OVER, State, next_seat, next_starter, phase_of, winners
from azul_core.rules.tiles cimport COLOURS

from azul_search.evaluation.evaluator cimport CachedBoard, EvalState
from azul_search.evaluation.features.board cimport board_features
from azul_search.evaluation.features.spaces cimport space_features
from azul_search.evaluation.features.table cimport MAX_TABLE_SLOTS, table_features
from azul_search.evaluation.handmade cimport FIRST_MOVE_WORTH, handmade_sharpness, promise, promise_share
from azul_search.evaluation.network cimport (
    ACTIVATION_ONE,
    BOARD_SLOTS,
    COLOUR_SLOTS,
    DOUBT,
    GAIN_POINTS,
    HEAD,
    LEAST_SHARPNESS,
    OUTPUTS,
    RESIDUALS,
    RESIDUAL_POINTS,
    ROOT_STEP,
    SHARPNESS,
    TILTS,
    USUAL_ROOT,
    Prospects,
    Spaces,
    add_up_boards,
    embed_board,
    embed_spaces,
    run_contest,
    run_head,
)
from azul_search.evaluation.summary cimport Summary, standing, summarise


cdef struct Outlook:  # by seat
    float win[MAX_PLAYERS]
    float margin[MAX_PLAYERS]

# The boards of a position by role: from the player to move or, once the table is empty, from the next starter.
cdef struct Roles:
    int first_seat
    int leads[MAX_PLAYERS]  # over the best other player, if the game ended now
    const Board* boards[MAX_PLAYERS]
    const Summary* summaries[MAX_PLAYERS]
    const int16_t* embeddings[MAX_PLAYERS]  # with a board layer
    const Prospects* prospects[MAX_PLAYERS]  # without

cdef struct Prediction:  # by role; with 2 players only role 0 is filled, and role 1 has log-odds 0
    float log_odds[MAX_PLAYERS]
    float margin[MAX_PLAYERS]


cdef inline void add_outlook(Outlook* total, const Outlook* more, float weight) noexcept nogil:
    cdef int seat
    for seat in range(MAX_PLAYERS):
        total.win[seat] += weight * more.win[seat]
        total.margin[seat] += weight * more.margin[seat]


cdef inline float exponential(float x) noexcept nogil:
    # e to the x, within 0.01%. Unlike the C library's, it gives the same bits everywhere.
    cdef float twos = <float>1.442695 * (-80 if x < -80 else 80 if x > 80 else x)
    cdef int32_t whole = <int32_t>(twos + 128) - 128, bits = whole + 127 << 23
    cdef float part = twos - whole, power
    memcpy(&power, &bits, sizeof(float))
    return power * (1 + part * (<float>0.6951786 + part * (<float>0.2261273 + part * <float>0.0786941)))


cdef inline void refresh_board(
    EvalState* evaluator, const State* state, bint gray, int seat, int role, CachedBoard* cached
) noexcept nogil:
    cdef Board tiled
    cdef uint16_t features[BOARD_SLOTS]
    cdef Spaces spaces
    summarise(&state.boards[seat], gray, evaluator.network.move_weights, &tiled, &cached.summary)
    if evaluator.network.wall:
        space_features(state, gray, &state.boards[seat], &tiled, &cached.summary, &spaces)
        embed_spaces(&evaluator.network.wall.spaces, &spaces, &cached.embedding.prospects)
    elif evaluator.network.width:
        board_features(state, gray, &state.boards[seat], &tiled, &cached.summary, features)
        embed_board(&evaluator.network, &evaluator.accumulators[seat], gray, features, role, cached.embedding.sums)
    else:
        cached.summary.promise = promise(&tiled, &cached.summary, gray)


cdef inline const CachedBoard* cached_board(
    EvalState* evaluator, const State* state, int players, int seat, int role
) noexcept nogil:
    cdef const Board* board = &state.boards[seat]
    role = seat if evaluator.network.wall else role  # only a board layer minds the role
    cdef uint64_t key = <uint64_t>board.lines << 32 | role << 25 | board.wall
    key ^= (<uint64_t>(players << 4 | state.factories) << 32 | state.bag) * 0xD6E8FEB86659FD93ULL
    if state.gray:
        key = mix(mix(key) ^ (<uint64_t>board.gray_colours[0] << 32 | board.gray_colours[1])) ^ board.gray_colours[2]
    # Each role has a part of its own, so that the boards of one position never push each other out.
    cdef int slot = key * 0x9E3779B97F4A7C15ULL >> evaluator.cache_shift
    slot = slot & -(2 if players == 2 else <int>MAX_PLAYERS) | role
    cdef CachedBoard* cached = &evaluator.cache[slot]
    if evaluator.keys[slot] != key:
        evaluator.keys[slot] = key
        if state.gray:  # two calls, so that each wall gets code of its own
            refresh_board(evaluator, state, True, seat, role, cached)
        else:
            refresh_board(evaluator, state, False, seat, role, cached)
    return cached


cdef inline void leads_of(const int* scores, int players, int* leads) noexcept nogil:
    cdef int i, other, best
    for i in range(players):
        best = -0x7FFFFFFF
        for other in range(players):
            if other != i:
                best = most(best, scores[other])
        leads[i] = scores[i] - best


cdef inline void assign_roles(EvalState* evaluator, const State* state, int players, Roles* roles) noexcept nogil:
    cdef int standings[MAX_PLAYERS]
    cdef int role, seat = state.turn if state.table.sources else next_starter(state)
    cdef const CachedBoard* cached
    roles.first_seat = seat
    for role in range(players):
        cached = cached_board(evaluator, state, players, seat, role)
        roles.boards[role] = &state.boards[seat]
        roles.summaries[role] = &cached.summary
        roles.embeddings[role] = &cached.embedding.sums[0]
        roles.prospects[role] = &cached.embedding.prospects
        standings[role] = standing(&state.boards[seat], &cached.summary)
        seat = next_seat(state, seat)
    leads_of(standings, players, roles.leads)


cdef inline void handmade_prediction(
    const State* state, int players, const Roles* roles, Prediction* prediction
) noexcept nogil:
    cdef int worths[MAX_PLAYERS]
    cdef int leads[MAX_PLAYERS]
    cdef int role, seat = roles.first_seat, longest_row = 0
    cdef int starter = state.marker if state.marker != IN_CENTER or state.table.sources else seat
    for role in range(players):
        longest_row = most(longest_row, roles.summaries[role].longest_row)
    for role in range(players):
        worths[role] = 100 * standing(roles.boards[role], roles.summaries[role]) + <int>(
            100 * promise_share(longest_row) * (roles.summaries[role].promise + FIRST_MOVE_WORTH * (seat == starter))
        )
        seat = next_seat(state, seat)
    leads_of(worths, players, leads)
    for role in range(players):
        prediction.margin[role] = <float>0.01 * leads[role]
        prediction.log_odds[role] = prediction.margin[role] * handmade_sharpness(longest_row, players)


cdef inline float rounded_max(float a, float b, float width) noexcept nogil:
    # The mean of the higher of two uncertain numbers.
    cdef float overlap = max(width - max(a - b, b - a), <float>0)
    return max(a, b) + overlap * overlap * (<float>0.25 / width)


cdef inline void margins_of(const float* scores, int players, float width, float* margins) noexcept nogil:
    cdef float pairs[2]
    cdef int role
    if players == 2:
        margins[0] = scores[0] - scores[1]
    elif players == 3:
        for role in range(3):
            margins[role] = scores[role] - rounded_max(scores[(role + 1) % 3], scores[(role + 2) % 3], width)
    else:
        pairs[0], pairs[1] = rounded_max(scores[2], scores[3], width), rounded_max(scores[0], scores[1], width)
        for role in range(4):
            margins[role] = scores[role] - rounded_max(scores[role ^ 1], pairs[role >> 1], width)


cdef inline void predict(
    EvalState* evaluator, const State* state, int players, Roles* roles, Prediction* prediction
) noexcept nogil:
    # For a game that goes on. network.h explains the outputs.
    cdef uint16_t features[MAX_TABLE_SLOTS]
    cdef uint16_t by_colour[COLOURS * COLOUR_SLOTS]
    cdef uint16_t* colours = &by_colour[0] if evaluator.network.wall else NULL
    cdef int16_t sums[HEAD]
    cdef int16_t outputs[OUTPUTS]
    cdef float scores[MAX_PLAYERS]
    cdef int role, count
    cdef float unit = <float>1 / <int>ACTIVATION_ONE, root, sharpness
    if not evaluator.network.table_rows:
        handmade_prediction(state, players, roles, prediction)
        return
    count = table_features(
        state, players, roles.boards, roles.summaries, roles.leads, roles.first_seat, features, colours
    )
    if colours:
        run_contest(evaluator.network.wall, roles.prospects, players, colours, sums)
    else:
        add_up_boards(roles.embeddings, players, sums)
    run_head(&evaluator.network, sums, features, count, outputs)
    root = USUAL_ROOT + ROOT_STEP * unit * outputs[<int>SHARPNESS]
    sharpness = LEAST_SHARPNESS + root * root
    for role in range(players):
        scores[role] = RESIDUAL_POINTS * unit * outputs[RESIDUALS + role]
        if colours:
            scores[role] += least(roles.leads[role], 0) + GAIN_POINTS * unit * roles.prospects[role].gain
        else:
            scores[role] = prediction.margin[role] = roles.leads[role] + scores[role]
    if colours:
        margins_of(scores, players, DOUBT / sharpness, prediction.margin)
    if players == 2:
        scores[0] = prediction.margin[0]
    for role in range(1 if players == 2 else players):
        prediction.log_odds[role] = (sharpness * scores[role] + unit * outputs[TILTS + role]) * evaluator.confidence


cdef inline void final_outlook(const State* state, Outlook* outlook) noexcept nogil:
    # For scores that already have their bonuses.
    cdef int scores[MAX_PLAYERS]
    cdef int leads[MAX_PLAYERS]
    cdef int seat, seats = winners(state)
    for seat in range(state.players):
        scores[seat] = state.boards[seat].score
    leads_of(scores, state.players, leads)
    for seat in range(state.players):
        outlook.win[seat] = <float>(seats >> seat & 1) / popcount(seats)
        outlook.margin[seat] = leads[seat]


cdef inline void open_outlook(EvalState* evaluator, const State* state, int players, Outlook* outlook) noexcept nogil:
    cdef Roles roles
    cdef Prediction prediction
    cdef int role, seat
    cdef float top, odds = 0
    assign_roles(evaluator, state, players, &roles)
    predict(evaluator, state, players, &roles, &prediction)
    if players == 2:
        prediction.log_odds[1] = 0
        prediction.margin[1] = -prediction.margin[0]
    top = prediction.log_odds[0]
    for role in range(1, players):
        top = max(top, prediction.log_odds[role])
    seat = roles.first_seat
    for role in range(players):
        outlook.win[seat] = exponential(prediction.log_odds[role] - top)
        outlook.margin[seat] = prediction.margin[role]
        odds += outlook.win[seat]
        seat = next_seat(state, seat)
    for seat in range(players):
        outlook.win[seat] /= odds


cdef inline void evaluate(EvalState* evaluator, const State* state, Outlook* outlook) noexcept nogil:
    # For a position in any phase, as play() leaves it. A finished game gets its result.
    if phase_of(state) == OVER:
        final_outlook(state, outlook)
    elif state.players == 2:  # three calls, so that each gets its loops unrolled
        open_outlook(evaluator, state, 2, outlook)
    elif state.players == 3:
        open_outlook(evaluator, state, 3, outlook)
    else:
        open_outlook(evaluator, state, 4, outlook)
