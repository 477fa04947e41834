"""The requests' fields. These types check what comes in, and they are the source of the schema."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from azul_search import limits
from azul_search.limits import MAX_DEPTH, MAX_NODES, MAX_SEED, MAX_THREADS, MAX_TIME_MS, MAX_TOP
from azul_search.settings import Algorithm

# The game's own values are checked by azul_core, which knows their many spellings.
PositionValue = Annotated[Any, Meta(extra_json_schema={"$ref": "#/$defs/AnyPosition"})]
GameValue = Annotated[Any, Meta(extra_json_schema={"$ref": "#/$defs/AnyGame"})]
Step = str | Annotated[dict[str, Any], Meta(extra_json_schema={"$ref": "#/$defs/DealStep"})]
Seed = Annotated[int, Meta(ge=0, extra_json_schema={"maximum": MAX_SEED})]  # past msgspec's range: the API checks it


class Request(Struct, forbid_unknown_fields=True, kw_only=True, tag_field="op", tag=str.lower):
    id: Any = None


class Long(Request, kw_only=True):
    """What a `stop` can end."""

    time_ms: Annotated[float, Meta(ge=0, le=MAX_TIME_MS)] | None = None
    threads: Annotated[int, Meta(ge=1, le=MAX_THREADS)] = 1
    seed: Seed = 0
    progress_ms: Annotated[float, Meta(ge=1, le=MAX_TIME_MS)] | None = None


class Search(Long, kw_only=True):
    nodes: Annotated[int, Meta(ge=0, le=MAX_NODES)] | None = None
    depth: Annotated[int, Meta(ge=0, le=MAX_DEPTH)] | None = None
    infinite: bool = False


class OnPosition(Request, kw_only=True):
    position: PositionValue
    moves: tuple[Step, ...] = ()  # played on it first


class Hint(Search, kw_only=True):
    """The best moves in a position."""

    position: PositionValue
    moves: tuple[Step, ...] = ()
    top: Annotated[int, Meta(ge=1, le=MAX_TOP)] = 1
    only: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    algorithm: Algorithm = "auto"
    clock_ms: Annotated[float, Meta(ge=0, le=MAX_TIME_MS)] | None = None
    increment_ms: Annotated[float, Meta(ge=0, le=MAX_TIME_MS)] | None = None
    level: str | None = None
    reasons: bool = False

    def default_to(self, usual: limits.Limits) -> None:
        """Takes these limits, unless something in the request already says when its search ends."""
        if (
            self.time_ms is self.nodes is self.depth is self.clock_ms is None
            and self.level is None
            and not self.infinite
        ):
            self.time_ms, self.nodes, self.depth = usual.time_ms, usual.nodes, usual.depth


class Rollout(Long, kw_only=True):
    """The best moves, or the named ones, played out to the game's end."""

    position: PositionValue
    moves: tuple[Step, ...] = ()
    top: Annotated[int, Meta(ge=1, le=MAX_TOP)] = limits.DEFAULT_ROLLOUT_TOP
    only: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    games: Annotated[int, Meta(ge=1, le=limits.MAX_ROLLOUT_GAMES)] = limits.DEFAULT_ROLLOUT_GAMES
    depth: Annotated[int, Meta(ge=1, le=limits.MAX_ROLLOUT_DEPTH)] = limits.DEFAULT_ROLLOUT_DEPTH
    reasons: bool = False


class Review(Search, kw_only=True):
    """A verdict on each move of a game."""

    game: GameValue


class Compare(Long, kw_only=True):
    """Why one move beats another."""

    position: PositionValue
    moves: tuple[Step, ...] = ()
    move: str
    other: str | None = None
    names: tuple[str, ...] | None = None
    effort: Annotated[float, Meta(ge=0, le=limits.MAX_EFFORT)] = 1


class Evaluate(OnPosition, kw_only=True):
    """A position's value, with no search."""


class Legal(OnPosition, kw_only=True):
    """Every legal move."""


class Play(OnPosition, kw_only=True):
    """The position after some moves."""

    moves: tuple[Step, ...]


class Deal(OnPosition, kw_only=True):
    """The position after a given deal, or a random one."""

    factories: Annotated[Any, Meta(extra_json_schema={"type": "array", "items": {"type": "string"}})] = None
    seed: Seed | None = None


class New(Request, kw_only=True):
    """A new game, dealt."""

    players: int = 2
    variant: str = "standard"
    tiebreak: str = "rows"
    factory_count: int | None = None
    seed: Seed | None = None


class Validate(OnPosition, kw_only=True):
    """A position in full and canonical form."""


class Info(Request, kw_only=True):
    """The engine's name, version and limits."""


class Stop(Request, kw_only=True):
    """Ends the earlier search whose id is `target`, or every earlier search."""

    target: Any = None


OPS: dict[str, type[Request]] = {
    kind.__name__.lower(): kind
    for kind in (Hint, Evaluate, Legal, Play, Deal, New, Validate, Review, Rollout, Compare, Info, Stop)
}
