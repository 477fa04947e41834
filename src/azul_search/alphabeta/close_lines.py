"""The lines that come close to the best: each of the mover's close moves, with each of the opponent's close replies."""

from collections.abc import Callable

from azul_search.alphabeta.compiled import Line, RootMoves, Searcher, line_at, outcome, shifted
from azul_search.alphabeta.root import Root


def close_moves(root: Root, searcher: Searcher, depth: int, window: float, most: int) -> list[Line]:
    """The listed moves, and others within `window` points of the best, up to `most` in all."""
    moves, lines = searcher.moves, root.lines(searcher, root.top)
    alpha = shifted(lines[0].value, -window)
    for rank in range(root.top, min(moves.count, most)):
        if lines[-1].value <= alpha or not searcher.search(moves, depth, rank, alpha):
            break
        lines.append(line_at(moves, rank))
    return lines


def close_replies(
    root: Root, searcher: Searcher, depth: int, window: float, lines: list[Line], has_room: Callable[[int], bool]
) -> list[list[Line]]:
    """For each line: itself, and the same move with other replies. `has_room` is told how many lines there would be.

    The moves gain a reply each in turn, since one that was given more would seem the worse for it.
    """
    groups = [[line] for line in lines]
    open_moves = {index: replies for index, line in enumerate(lines) if (replies := _replies(root, searcher, line))}
    rank = 0
    while open_moves and has_room(sum(map(len, groups)) + len(open_moves)):
        for index, replies in list(open_moves.items()):
            first = lines[index]
            if rank < replies.count and searcher.search(replies, depth - 1, rank, shifted(-first.value, -window)):
                reply = line_at(replies, rank)
                groups[index].append(Line(-reply.value, (first.moves[0], *reply.moves), reply.rests_on))
            else:
                del open_moves[index]
        rank += 1
    return groups


def _replies(root: Root, searcher: Searcher, line: Line) -> RootMoves | None:
    """The opponent's moves, but for the line's own."""
    position = root.request.position
    after = position.play(line.moves[0])
    if len(line.moves) < 2 or after.to_move == position.to_move or outcome(line.value):
        return None
    replies = RootMoves()
    searcher.list_moves(replies, after, None)
    others = [move for rank in range(replies.count) if (move := line_at(replies, rank).moves[0]) != line.moves[1]]
    if not others:
        return None
    searcher.list_moves(replies, after, others)
    return replies
