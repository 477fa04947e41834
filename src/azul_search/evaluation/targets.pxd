# What a game of self-play teaches: a target for each position, worked back from the result by TD(lambda).
from libc.stdint cimport uint64_t
from libc.string cimport memset

from azul_core.machine.rng cimport Rng
from azul_core.rules.deal cimport deal_at_random
from azul_core.rules.state cimport State

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.value cimport Outlook, add_outlook, evaluate


cdef enum Kind:
    SEARCHED
    EXPLORED  # a random move
    DEALT

# A position, and the step that was taken from it.
cdef struct Step:
    Outlook value  # the network's, until work_back() makes it the target
    Outlook average_deal  # where a deal is next
    Kind kind

cdef struct Traces:
    float within_round  # lambda: how much of a position's target is the next one's target, and not the next one's value
    float between_rounds  # the same for the end of a round, to the positions before it
    int deals  # that measure the average deal


cdef inline Outlook value_of(EvalState* evaluator, const State* state) noexcept nogil:
    cdef Outlook outlook
    memset(&outlook, 0, sizeof(Outlook))
    evaluate(evaluator, state, &outlook)
    return outlook


cdef inline Outlook average_deal(EvalState* evaluator, const State* end, int deals, Rng* rng) noexcept nogil:
    cdef Outlook mean, outlook
    cdef State dealt
    cdef int _deal
    memset(&mean, 0, sizeof(Outlook))
    for _deal in range(deals):
        dealt = end[0]
        deal_at_random(&dealt, rng)
        outlook = value_of(evaluator, &dealt)
        add_outlook(&mean, &outlook, <float>1 / deals)
    return mean


cdef inline Outlook blended(Outlook target, Outlook value, float share) noexcept nogil:
    add_outlook(&target, &value, -1)
    add_outlook(&value, &target, share)
    return value


cdef inline void work_back(Step* steps, uint64_t count, Outlook result, const Traces* traces) noexcept nogil:
    # A round's end learns from the whole of the next round, since the values inside that share its own faults.
    cdef Outlook near = result, far = result, after = result, value
    cdef Step* step = steps + count
    while step != steps:
        step -= 1
        value = step.value
        if step.kind == DEALT:
            # This deal's luck, as the network sees it, is 0 on average: taking it out removes noise only.
            add_outlook(&far, &after, -1)
            add_outlook(&far, &step.average_deal, 1)
            step.value = far
            near = far = blended(far, value, traces.between_rounds)
        else:
            if step.kind == EXPLORED:  # what it gave away is given back
                add_outlook(&after, &value, -1)
                add_outlook(&near, &after, -1)
                add_outlook(&far, &after, -1)
            step.value = near
            near = blended(near, value, traces.within_round)
        after = value
