"""The lid of a position from a real table, where nobody counts it: estimated first, then fitted to the real deals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from azul_core import AzulError, Deal, Game, Position
from azul_core.undealt import before_deal
from azul_core.values import COLOURS

Tiles = Counter[str]

_FACTORY_TILES = len(Position.new().factories[0])
_ALL_TILES = sum(before_deal(Position.new()).bag.values())


def estimated(position: Position) -> Position:
    """The position with the tiles that are out of sight shared between bag and lid as its round makes likely."""
    return _with_bag(position, _likely_bag(position))


def fitted(start: Position, steps: Sequence[Any]) -> Game:
    """The game of these steps. If its deals need another lid at the start, it gets the likeliest that allows them."""
    try:
        return Game(start, steps)
    except AzulError as error:
        if "/deal" not in error.field:
            raise
        refusal = error
    likely = _likely_bag(start)
    for bag in sorted(_possible_bags(start, steps, likely), key=lambda bag: abs(bag.total() - likely.total())):
        try:
            return Game(_with_bag(start, bag), steps)
        except AzulError:
            continue
    raise refusal


def _unseen(position: Position) -> Tiles:
    return Counter(position.bag) + Counter(position.lid)


def _with_bag(position: Position, bag: Tiles) -> Position:
    return Position.from_dict(position.to_dict() | {"bag": {colour: bag[colour] for colour in COLOURS}, "lid": None})


def _likely_bag(position: Position) -> Tiles:
    """Until the lid is first poured in, the bag's size is certain. After that, the rounds are taken to be alike."""
    unseen = _unseen(position)
    deal = _FACTORY_TILES * len(position.factories)
    deals = position.round - (position.phase == "deal")
    if deals * deal <= _ALL_TILES:
        # Each tile on a wall sent the rest of its line to the lid.
        spent = Counter("".join(row * line for board in position.boards for line, row in enumerate(board.wall)))
        most = unseen - spent
        return _resized(most, min(_ALL_TILES - deals * deal, most.total()), Counter(), most)
    on_walls = sum(tile != "." for board in position.boards for row in board.wall for tile in row)
    bag, lid = _ALL_TILES, 0
    discards = max(0, deal - 2 * on_walls // position.round)  # about as many wait in lines as reach walls
    for number in range(1, deals + 1):
        if bag < deal:
            bag, lid = bag + lid, 0
        bag = max(0, bag - deal)
        lid += discards if number < position.round else 0
    return _resized(unseen, max(0, unseen.total() - lid), Counter(), unseen)


def _resized(tiles: Tiles, size: int, least: Tiles, most: Tiles) -> Tiles:
    """The tiles brought within the bounds, and as near to `size` as those allow, with the colours kept in step."""
    tiles = (tiles | least) & most

    def fullness(colour: str) -> float:
        return (tiles[colour] - least[colour]) / (most[colour] - least[colour])

    while tiles.total() > max(size, least.total()):
        tiles[max(tiles - least, key=fullness)] -= 1
    while tiles.total() < min(size, most.total()):
        tiles[min(most - tiles, key=fullness)] += 1
    return tiles


def _possible_bags(start: Position, steps: Sequence[Any], likely: Tiles) -> Iterator[Tiles]:
    """A bag for each deal in which the lid may first have been poured in, and one for none.

    That bag held all the deals before, and ran out in this one. What follows is the same for any such bag.
    """
    unseen = _unseen(start)
    deals = (Counter("".join(step.factories)) for step in steps if isinstance(step, Deal))
    drawn = list(accumulate(deals, initial=Counter[str]()))
    for before, after in pairwise(drawn):
        if before <= unseen:
            yield _resized(likely, min(likely.total(), after.total() - 1), before, after & unseen)
    if drawn[-1] <= unseen:
        yield _resized(likely, likely.total(), drawn[-1], unseen)
