# A 2-player value is one number: the log-odds of a win in the high 16 bits, plus the margin in the low 16.
# So the search plays to win, the margin breaks ties, and negating it gives the other player's view.
from libc.stdint cimport int16_t, int32_t

from azul_core.machine.bits cimport clamp
from azul_core.rules.state cimport RANKS_A_POINT, State, final_rank
from azul_core.rules.wall cimport full_rows

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.value cimport Prediction, Roles, assign_roles, exponential, predict


ctypedef int32_t Value

cdef enum:
    POINT = 16  # in the margin
    LOG_ODDS_UNIT = 256
    LOG_ODDS_A_MARGIN = 3  # in these units: 0.19 a point, before the network's confidence multiplies it
    WON = 32000  # in the log-odds: no estimate reaches it
    INFINITE = (WON + 1) * 65536

# What a value rests on. With neither it is proved.
cdef enum:
    HORIZON = 1  # an estimate inside the round
    NEXT_DEAL = 2  # an estimate at the round's end

cdef struct Score:
    Value value
    int rests_on


cdef inline Value value_of(int log_odds, int margin) noexcept nogil:
    return log_odds * 65536 + margin


cdef inline int margin_of(Value value) noexcept nogil:
    return <int16_t>value


cdef inline int outcome_of(Value value) noexcept nogil:
    # 1 if the value's line wins the game, -1 if it loses it, and else 0.
    cdef int log_odds = value - margin_of(value) >> 16
    return (log_odds == WON) - (log_odds == -WON)


cdef inline Value shifted_by(Value value, int margin) noexcept nogil:
    # An estimate with more margin, and the log-odds that this brings in the middle of a game. A result stays.
    cdef int log_odds = value - margin_of(value) >> 16
    if outcome_of(value):
        return value
    log_odds = clamp(log_odds + LOG_ODDS_A_MARGIN * margin, 1 - WON, WON - 1)
    return value_of(log_odds, clamp(margin_of(value) + margin, -32000, 32000))


cdef inline float win_of(Value value) noexcept nogil:
    cdef int log_odds = value - margin_of(value) >> 16
    if outcome_of(value):
        return log_odds > 0
    return 1 / (1 + exponential(-<float>log_odds / <int>LOG_ODDS_UNIT))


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
        found.value = value_of(
            clamp(<int>(prediction.log_odds[0] * <int>LOG_ODDS_UNIT), 1 - WON, WON - 1),
            clamp(<int>(prediction.margin[0] * <int>POINT), -32000, 32000),
        )
        found.rests_on = NEXT_DEAL if round_over else HORIZON
    found.value *= 1 - 2 * (seat != roles.first_seat)
    return found
