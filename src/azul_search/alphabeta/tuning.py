"""The constants of alpha-beta, but for the sizes of its tables and the layout of its values.

A side of a match sets one as `alphabeta.NAME=VALUE`.
"""

from typing import Annotated

from msgspec import Meta, Struct

Small = Annotated[int, Meta(ge=0, le=255)]
HistoryScore = Annotated[int, Meta(ge=-16_000, le=16_000)]
Rate = Annotated[int, Meta(ge=0, le=64)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]


class Tuning(Struct, frozen=True):
    # Move ordering
    estimate_takes: Small = 3  # with fewer takes left, moves are ordered by history and not by their estimates
    estimate_first_depth: Small = 3  # from this depth, a node with no move from the table estimates before its first
    history_bonus: HistoryScore = 1024  # what a cutoff pulls a kind of move's history towards
    history_malus: HistoryScore = -256  # and a failure
    bonus_rate: Rate = 2  # history moves by the depth in 64ths of the way, and after a cutoff by this many more
    most_rate: Rate = 16
    malus_moves: Small = 8  # later moves were not expected to be good anyway
    placed_tile_score: Small = 24  # before there is any history: place many tiles, drop few,
    full_line_score: Small = 64  # and fill a line

    # Late move reductions, in sixteenths of a depth
    rank_reduction: Small = 3  # times log2(rank), times base_reduction + log2(depth)
    base_reduction: Small = 3
    shortfall_reduction: Small = 8  # for each point by which the move's estimate falls short of alpha
    most_surplus: Small = 2  # points above alpha that lessen the reduction

    # The move filter, in sixteenths of a point
    filter_allowance: Small = 10  # a destination that was further than this behind the best one is passed over
    filter_allowance_a_depth: Small = 4

    # Gray placements, in sixteenths of the policy's log-odds
    placement_allowance: Small = 20  # a column that is further than this behind the likeliest is passed over
    placement_allowance_a_depth: Small = 4

    # With this much depth beyond the takes left, nothing is reduced or filtered. A table entry has room for 12.
    spare_depth: Annotated[int, Meta(ge=2, le=12)] = 12
    shared_depth: Small = 2  # from here up, threads keep out of each other's way

    # Proving
    proof_rank_score: Small = 6  # in move ordering, for each sixteenth of a point that the mover's board gains
    proof_history_rate: Rate = 4
    proof_table_takes: Small = 4  # with fewer takes left, searching is quicker than asking the table
    proof_warm_up: Small = 6  # depths that order the moves before a proof
    proof_nodes: Positive = 60_000  # enough to prove most last rounds
    ample_depth: Small = 2  # beyond the longest line: more depth then seldom changes the move
    solving_factor: Positive = 25  # with this many times the nodes so far to spare, the round is searched out next,
    solving_nodes: Positive = 1_000_000  # unless the nodes so far are more than this
    nodes_a_millisecond: Positive = 2500  # the speed that is assumed until timed_nodes have been searched
    timed_nodes: Positive = 20_000
