# Plays a game on from a position, and measures the luck of each deal on the way.
#
# At each deal several are drawn and their rounds played, and the game goes on from one of them, picked at random. Its
# luck is its value at the round's end, less the mean value. Luck is 0 on average whatever the evaluation's faults, so a
# result less its luck is as true as the result itself, and far steadier.
from libc.stdint cimport uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport mix
from azul_core.machine.rng cimport Rng, random_below, seeded_rng
from azul_core.rules.deal cimport deal_at_random
from azul_core.rules.movegen cimport play
from azul_core.rules.projection cimport NO, is_last_round
from azul_core.rules.state cimport DEAL, Phase, State, phase_of

from azul_search.alphabeta.worker cimport Line, Worker
from azul_search.evaluation.value cimport Outlook, add_outlook, evaluate
from azul_search.mcts.expand cimport Worker as MctsWorker
from azul_search.rollouts.ledger cimport add_floors
from azul_search.rollouts.move_choice cimport choose_line, forget_boards, forget_round
from azul_search.rollouts.recording cimport Record, record_move


# Described in game_loops.py.
cdef struct Method:
    int depth
    int rounds
    int deals
    int last_round_depth

cdef struct Played:
    Outlook result  # or the evaluation, where the game was stopped
    Outlook luck
    State end
    int floors[4]  # the points that each seat paid for them


cdef inline Outlook outlook_at(Worker* worker, const State* state) noexcept nogil:
    cdef Outlook outlook
    memset(&outlook, 0, sizeof(Outlook))
    evaluate(worker.evaluator, state, &outlook)
    worker.nodes += 1
    return outlook


cdef inline bint play_round(
    Worker* worker, MctsWorker* mcts, State* state, int depth, Record* record, int* floors
) noexcept nogil:
    # To the next deal or the game's end: as the record says, or else at this depth. False if a limit has been met.
    cdef Phase phase = phase_of(state)
    cdef State before
    cdef Line line
    cdef int ply
    forget_round(worker)
    while phase < DEAL and (depth or record):
        if record and not record_move(worker, mcts, state, record, &line):
            return False
        if not record and not choose_line(worker, mcts, state, depth, &line):
            return False
        for ply in range(line.length):
            before = state[0]
            phase = play(state, line.moves[ply])
            if floors and phase >= DEAL:
                add_floors(before, line.moves[ply], floors)
    return True


cdef inline int play_deal(
    Worker* worker, MctsWorker* mcts, State* state, Rng* rng, int rounds, const Method* method, int* floors
) noexcept nogil:
    # Returns the number of rounds that it played, or 0 if a limit has been met. The evaluation is at its worst before
    # a last round, so where it may, it plays on through that.
    cdef int depth, played = 0
    while not played or (played < rounds and phase_of(state) == DEAL and is_last_round(state) != NO):
        if played:
            forget_boards(worker)
        deal_at_random(state, rng)
        depth = method.depth + (method.last_round_depth if is_last_round(state) != NO else 0)
        if not play_round(worker, mcts, state, depth, NULL, floors):
            return 0
        played += 1
    if played > 1:
        forget_boards(worker)  # the next deal starts from the first walls again
    return played


cdef inline bint play_game(
    Worker* worker, MctsWorker* mcts, State state, uint64_t seed, const Method* method, Played* played
) noexcept nogil:
    # From the end of a round. The deals depend on the seed and the bag alone, so rival moves meet the same ones.
    cdef State before, after
    cdef Outlook outlook
    cdef Rng rng
    cdef int* floors
    cdef int deal, followed, rounds, rounds_left = method.rounds, rounds_before
    memset(&played.luck, 0, sizeof(Outlook))
    memset(played.floors, 0, sizeof(played.floors))
    played.result = outlook_at(worker, &state)
    while rounds_left and phase_of(&state) == DEAL:
        before, rounds_before = state, rounds_left
        seed = mix(seed + 1)
        rng = seeded_rng(seed)
        followed = random_below(&rng, method.deals)
        forget_boards(worker)
        for deal in range(method.deals):
            after = before
            rng = seeded_rng(seed + 1 + deal)
            floors = &played.floors[0] if deal == followed else NULL
            rounds = play_deal(worker, mcts, &after, &rng, rounds_before, method, floors)
            if not rounds:
                return False
            outlook = outlook_at(worker, &after)
            add_outlook(&played.luck, &outlook, (deal == followed) - <float>1 / method.deals)
            if deal == followed:
                state, played.result, rounds_left = after, outlook, rounds_before - rounds
    played.end = state
    return True
