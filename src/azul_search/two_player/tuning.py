"""The constants of a hint's sampling of deals. Those are short rollouts, so a match sets one as `rollouts.NAME=VALUE`.

Errors and noise are standard deviations, in points.
"""

from typing import Annotated

from msgspec import Meta, Struct

Positive = Annotated[float, Meta(gt=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=64)]


class Tuning(Struct, frozen=True):
    # When
    stage_nodes: Positive = 500_000  # a long search deepens and samples in stages; this is the first one's size
    stage_growth: Annotated[float, Meta(ge=2, le=100)] = 4
    last_stage_sizes: Positive = 6  # a stage takes all that is left, once that is less than so many times its size
    forced_move_nodes: Positive = 200_000  # enough to value a move that has to be played
    sampling_factor: Positive = 1  # sampling begins when a stage has less left than this times what it has spent
    least_nodes: Positive = 8_000  # fewer would sample too few deals to tell two moves apart
    lone_nodes: Positive = 40_000  # with fewer to spare, a move with no close rival gains more from depth

    # Which lines
    close_errors: Positive = 1.7  # a move or a reply so many ends' errors behind the best is not worth a look
    most_moves: Count = 8
    most_lines: Count = 32
    nodes_a_move: Positive = 5_000  # fewer would not tell it from the others
    nodes_a_reply: Positive = 10_000
    reply_share: Share = 0.3  # of the spare nodes, after which no more replies are looked for
    sure_errors: Positive = 2.0  # a line is left once it is this many errors from mattering

    # How the next round is played
    depth_2_nodes: Positive = 80_000  # with three times as many to spare, it is played one depth deeper
    most_depth: Annotated[int, Meta(ge=1, le=30)] = 12
    deals: Count = 2  # in each game
    most_games: Annotated[int, Meta(ge=1, le=10**6)] = 2_000  # of an end. Beyond them only deeper play would help.
    finishing_depth: Annotated[int, Meta(ge=1, le=30)] = 4  # for a line that stops short of the round's end

    # How far the deals' results are believed
    first_end_error: Positive = 0.75  # of the evaluation at one end of the first round, against its neighbours
    end_error_a_round: Positive = 0.3
    last_end_error: Positive = 1.85  # the same before what may be the last round: bonuses hang on a tile
    shared_error: Positive = 0.7  # of the evaluation, at all the ends alike
    noise: Positive = 4.0  # of one deal's result at depth 1. It falls with the cube root of the depth.
    shared_noise: Positive = 2.0  # of one deal's result, at all the ends alike
    least_trust: Share = 0.6  # the longer a line, the more other ends its move may lead to
    doubt_a_move: Share = 0.06
