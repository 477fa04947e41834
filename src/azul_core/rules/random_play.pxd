# Uniformly random play, with no move list: count the legal moves, then select the nth.
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport lowest_bit, popcount
from azul_core.machine.rng cimport Rng, random_below
from azul_core.rules.board cimport Board, legal_columns
from azul_core.rules.deal cimport deal_at_random
from azul_core.rules.movegen cimport PLACEMENT, MoveCode, draft, line_due, move_code, play, takes_from
from azul_core.rules.state cimport DEAL, OVER, ROUND_LIMIT, TILING, Phase, State, add_bonuses, close_round, phase_of
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport ONE_OF_EACH, bits_in_each, colours_over


cdef inline int nth_of_six(uint32_t bits, uint32_t n) noexcept nogil:
    cdef uint32_t skipped
    for skipped in range(5):
        bits &= bits - (n > skipped)
    return lowest_bit(bits)


cdef inline MoveCode nth_take(int source, uint32_t choices, uint32_t n) noexcept nogil:
    # Counts each colour's destinations in its six bits, then finds the first running total above n.
    cdef uint32_t totals = bits_in_each(choices) * ONE_OF_EACH
    cdef uint32_t above = colours_over(totals, n)
    cdef int shift = lowest_bit(above)
    return move_code(source, 5 - popcount(above), nth_of_six(choices >> shift, n - (totals << 6 >> shift & 31)))


cdef inline MoveCode random_take(const State* state, int factories, Rng* rng) noexcept nogil:
    cdef const Board* board = &state.boards[state.turn]
    cdef uint32_t before[CENTER + 1]  # by source, the moves from earlier ones
    cdef uint32_t count = 0, n
    cdef int factory, source = 0
    for factory in range(factories):
        before[factory] = count
        count += popcount(takes_from(state.table.heaps[factory], board))
    before[CENTER] = count
    n = random_below(rng, count + popcount(takes_from(state.table.heaps[CENTER], board)))
    for factory in range(1, factories):
        source += before[factory] <= n
    source += (CENTER - source) & -<int>(n >= count)
    return nth_take(source, takes_from(state.table.heaps[source], board), n - before[source])


cdef inline MoveCode random_placement(const State* state, Rng* rng) noexcept nogil:
    cdef int line = line_due(state)
    cdef uint32_t columns = legal_columns(&state.boards[state.turn], line, True)
    return move_code(PLACEMENT, line, nth_of_six(columns, random_below(rng, popcount(columns))))


cdef inline MoveCode random_move(const State* state, Rng* rng) noexcept nogil:
    # For the draft or the tiling phase.
    return random_take(state, state.factories, rng) if state.table.sources else random_placement(state, rng)


cdef inline uint64_t play_out(State* state, Rng* shared_rng) noexcept nogil:
    # From any phase to final scores, bonuses included even at the round limit. Returns the number of moves.
    cdef Rng rng = shared_rng[0]
    cdef Phase phase = phase_of(state)
    cdef uint64_t moves = 0
    while phase != OVER:
        if phase == TILING:
            phase = play(state, random_placement(state, &rng))
            moves += 1
            continue
        if phase == DEAL:
            if state.round > ROUND_LIMIT:
                add_bonuses(state)
                break
            deal_at_random(state, &rng)
        while state.table.sources:
            # A constant count unrolls the loops for the usual 2-player table.
            if state.factories <= 5:
                draft(state, random_take(state, 5, &rng))
            else:
                draft(state, random_take(state, CENTER, &rng))
            moves += 1
        phase = close_round(state)
    shared_rng[0] = rng
    return moves
