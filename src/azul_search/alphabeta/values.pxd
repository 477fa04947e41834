# A 2-player value is one number: its worth (worth.pxd) less a half in the high 16 bits, plus the margin in the low 16.
# Negating it gives the other player's view. A won or lost game has a worth beyond that of any estimate.
from libc.stdint cimport int16_t, int32_t

from azul_core.machine.bits cimport clamp
from azul_core.rules.state cimport RANKS_A_POINT, State, final_rank
from azul_core.rules.wall cimport full_rows

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.value cimport Prediction, Roles, assign_roles, exponential, predict
from azul_search.worth cimport LOG_ODDS_A_POINT, POINT_WORTH


ctypedef int32_t Value

cdef enum:
    POINT = 16  # in the margin
    WHOLE_WIN = 19200  # in the worth. A step of the margin is then a whole number of these units.
    WIDEST_MARGIN = 230 * POINT  # that adds to the worth
    WON = 32000  # in the worth: no estimate reaches it
    INFINITE = (WON + 1) * 65536

# What a value rests on. With neither it is proved.
cdef enum:
    HORIZON = 1  # an estimate inside the round
    NEXT_DEAL = 2  # an estimate at the round's end

cdef struct Score:
    Value value
    int rests_on


cdef inline Value value_of(int worth, int margin) noexcept nogil:
    return worth * 65536 + margin


cdef inline int margin_of(Value value) noexcept nogil:
    return <int16_t>value


cdef inline int outcome_of(Value value) noexcept nogil:
    # 1 if the value's line wins the game, -1 if it loses it, and else 0.
    cdef int worth = value - margin_of(value) >> 16
    return (worth == WON) - (worth == -WON)


cdef inline int worth_of_margin(int margin) noexcept nogil:
    return <int>(POINT_WORTH * <int>WHOLE_WIN / <int>POINT + 0.5) * clamp(margin, -WIDEST_MARGIN, WIDEST_MARGIN)


cdef inline Value estimated_value(float odds_against, int margin) noexcept nogil:
    cdef int win = <int>(<int>WHOLE_WIN / (1 + odds_against) + <float>0.5)
    margin = clamp(margin, -32000, 32000)
    return value_of(win - WHOLE_WIN // 2 + worth_of_margin(margin), margin)


cdef inline float win_of(Value value) noexcept nogil:
    cdef int win = (value - margin_of(value) >> 16) - worth_of_margin(margin_of(value))
    if outcome_of(value):
        return value > 0
    return <float>0.5 + <float>win / <int>WHOLE_WIN


cdef inline Value shifted_by(Value value, int margin) noexcept nogil:
    # An estimate with more margin, and the win chance that this brings. A result stays.
    cdef float win = min(max(win_of(value), <float>1e-5), <float>(1 - 1e-5))
    cdef float log_odds = <float>LOG_ODDS_A_POINT * margin / <int>POINT
    if outcome_of(value) or not margin:
        return value
    return estimated_value((1 - win) / win * exponential(-log_odds), margin_of(value) + margin)


cdef inline Value result_value(int rank_lead) noexcept nogil:
    # For a game that ends with this lead in final_rank(). The offset makes the division round to the nearest.
    cdef int lead = <int>(<unsigned>(rank_lead + RANKS_A_POINT * 4096 + RANKS_A_POINT // 2) // RANKS_A_POINT) - 4096
    return value_of(WON * ((rank_lead > 0) - (rank_lead < 0)), POINT * lead)


cdef inline Score final_value(const State* state, int seat) noexcept nogil:
    # For a finished game.
    cdef int lead = state.boards[seat].score - state.boards[1 - seat].score
    cdef int rows = full_rows(state.boards[seat].wall) - full_rows(state.boards[1 - seat].wall)
    return Score(result_value(final_rank(state, lead, rows)), 0)


cdef inline Score static_value(EvalState* evaluator, const State* state, int seat, bint round_over) noexcept nogil:
    # The evaluation tiles the walls for itself, so a standard round that is over need not have been closed.
    cdef Roles roles
    cdef Prediction prediction
    cdef Score found
    assign_roles(evaluator, state, 2, &roles)
    if round_over and roles.summaries[0].full_rows | roles.summaries[1].full_rows:
        found.value = result_value(
            final_rank(state, roles.leads[0], roles.summaries[0].full_rows - roles.summaries[1].full_rows)
        )
        found.rests_on = 0
    else:
        predict(evaluator, state, 2, &roles, &prediction)
        found.value = estimated_value(exponential(-prediction.log_odds[0]), <int>(prediction.margin[0] * <int>POINT))
        found.rests_on = NEXT_DEAL if round_over else HORIZON
    found.value *= 1 - 2 * (seat != roles.first_seat)
    return found
