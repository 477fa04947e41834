# cython: binding=True
"""Position: the immutable Python face of a state."""
cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from azul_core.machine.bits cimport mix, popcount
from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.move cimport Move, as_move, move_for
from azul_core.notation.reading cimport read_deal, read_position
from azul_core.notation.writing cimport (
    board_fields,
    factory_texts,
    marker_field,
    position_fields,
    tiebreak_name,
    tile_counts,
    tiles_text,
    variant_name,
)
from azul_core.rules.board cimport Board, bonus, floor_cost, spaces_of, tile_line
from azul_core.rules.deal cimport deal_at_random, new_game, usual_factories
from azul_core.rules.lines cimport FLOOR, line_colour, line_room
from azul_core.rules.movegen cimport (
    MAX_MOVES,
    PLACEMENT,
    MoveCode,
    colour_of,
    destination_of,
    draft,
    is_legal,
    legal_moves,
    play,
    source_of,
)
from azul_core.rules.projection cimport MAYBE, SPILLED, YES, Certainty, Tiling, is_last_round, project
from azul_core.rules.state cimport (
    DEAL,
    MAX_PLAYERS,
    OVER,
    ROUND_LIMIT as LAST_ROUND,
    State,
    add_bonuses,
    phase_of,
    winners,
)
from azul_core.rules.table cimport CENTER, MAX_FACTORIES
from azul_core.rules.tiles cimport COLOURS, count_of
from azul_core.rules.wall cimport COLOUR_BONUS, COLUMN_BONUS, ROWS, ROW_BONUS, column_bits, row_bits

from operator import methodcaller

from azul_core.notation import drawing, json_text, line_text, refusals, spelling
from azul_core import values
from azul_core.errors import AzulError


ROUND_LIMIT = <int>LAST_ROUND
BONUSES = {"row": ROW_BONUS, "column": COLUMN_BONUS, "colour": COLOUR_BONUS}

cdef tuple PHASES = ("draft", "tiling", "deal", "over")
cdef tuple NAMES = tuple(values.COLOUR_NAMES.values())


cdef inline Position copy_of(Position position):
    cdef Position copy = Position.__new__(Position)
    copy.state = position.state
    return copy


cdef tuple scores_of(const State* state):
    cdef int seat
    return tuple([state.boards[seat].score for seat in range(state.players)])


cdef object result_of(const State* state):
    cdef int seat, seats = winners(state)
    return values.Result(scores_of(state), tuple([seat + 1 for seat in range(state.players) if seats >> seat & 1]))


cdef int deal_by_seed(State* state, object seed) except -1:
    # With the round mixed in, one seed serves a whole game.
    cdef Rng rng = seeded_rng(<uint64_t>spelling.seed(seed) ^ mix(state.round))
    deal_at_random(state, &rng)
    return 0


cdef int legal_code(Position position, object value) except -1:
    cdef Move move = as_move(value)
    if not is_legal(&position.state, move.code):
        raise refusals.of_move(position, move)
    if value is not move and value != move.text:
        refusals.check_claims(position, move, value)
    return move.code


cdef bint is_scored(Position position) noexcept:
    return phase_of(&position.state) == OVER and not position.untiled


@cython.final
cdef class Position:
    """Everything that the players can see. Seats, factories, lines and columns count from 1."""

    def __init__(self, *_arguments, **_keywords):
        raise TypeError("Make a position with Position.new() or Position.parse()")

    @classmethod
    def new(cls, players=2, *, variant="standard", tiebreak="rows", factory_count=None, seed=None):
        """A new game, dealt. The same seed gives the same deal."""
        cdef Position position = Position.__new__(Position)
        code = "bad_request"
        players = spelling.number(players, 2, MAX_PLAYERS, "/players", "The number of players", code)
        if factory_count is None:
            factory_count = usual_factories(players)
        factories = spelling.number(factory_count, 1, MAX_FACTORIES, "/factory_count", "The number of factories", code)
        variant = spelling.word(variant, values.VARIANTS, "/variant", "The variant", code)
        tiebreak = spelling.word(tiebreak, values.TIEBREAKS, "/tiebreak", "The tiebreak", code)
        new_game(&position.state, players, factories, variant == "gray", tiebreak == "rows")
        deal_by_seed(&position.state, seed)
        return position

    @classmethod
    def from_dict(cls, fields):
        """Reads and checks a position's fields, in any accepted spelling."""
        cdef Position position = Position.__new__(Position)
        read_position(fields, &position.state)
        return position

    @classmethod
    def from_json(cls, text):
        return cls.from_dict(json_text.loads(text, "A position"))

    @classmethod
    def from_line(cls, text):
        return cls.from_dict(line_text.read(text))

    @classmethod
    def parse(cls, value):
        """Reads a dict, JSON text or a one-line text."""
        if isinstance(value, str):
            return cls.from_json(value) if json_text.is_json(value) else cls.from_line(value)
        return value if isinstance(value, Position) else cls.from_dict(value)

    def to_dict(self):
        """Every field, in canonical form."""
        return position_fields(&self.state)

    def to_json(self):
        return json_text.dumps(self.to_dict())

    def to_line(self):
        """The whole position as one word, which needs no quoting in a shell or a URL."""
        return line_text.write(self.to_dict())

    @property
    def phase(self):
        return PHASES[<int>phase_of(&self.state)]

    @property
    def variant(self):
        return variant_name(&self.state)

    @property
    def tiebreak(self):
        return tiebreak_name(&self.state)

    @property
    def round(self):
        return self.state.round

    @property
    def to_move(self):
        return self.state.turn + 1

    @property
    def marker(self):
        """The seat that holds the first-player marker, or "center"."""
        return marker_field(&self.state)

    @property
    def player_count(self):
        return self.state.players

    @property
    def factories(self):
        return tuple(factory_texts(&self.state))

    @property
    def center(self):
        return tiles_text(self.state.table.heaps[CENTER])

    @property
    def boards(self):
        cdef int seat
        boards = []
        for seat in range(self.state.players):
            score, lines, wall, floor = board_fields(&self.state.boards[seat], self.state.gray).values()
            boards.append(values.Board(score, tuple(lines), tuple(wall), floor))
        return tuple(boards)

    @property
    def bag(self):
        """The count of each colour, by letter."""
        return tile_counts(self.state.bag)

    @property
    def lid(self):
        return tile_counts(self.state.lid)

    @property
    def scores(self):
        return scores_of(&self.state)

    @property
    def result(self):
        """The final scores and the winners, or None until the game is over."""
        return result_of(&self.state) if is_scored(self) else None

    @property
    def last_round(self):
        """True if the game ends with this round, False if it cannot, and None if that depends on the play."""
        cdef Certainty last = YES if phase_of(&self.state) == OVER else is_last_round(&self.state)
        return None if last == MAYBE else last == YES

    @property
    def _longest_row(self):
        """The most tiles in any wall row: how far the game has gone, whatever `round` says."""
        cdef int seat, row, longest = 0
        for seat in range(self.state.players):
            for row in range(ROWS):
                longest = max(longest, popcount(row_bits(self.state.boards[seat].wall, row)))
        return longest

    def legal_moves(self):
        """Every legal move, identical factories included. There are none before a deal or after the end."""
        cdef MoveCode moves[MAX_MOVES]
        cdef int index
        return [move_for(moves[index]) for index in range(legal_moves(&self.state, moves))]

    def play(self, move):
        """The position after a move. The last tile also tiles the walls and pays the floors, but nothing is dealt."""
        cdef Position after = copy_of(self)
        play(&after.state, legal_code(self, move))
        return after

    def _play_untiled(self, move):
        """As play(), but the round is left open: only for looking at the boards, the marker and the tallies."""
        cdef Position after = copy_of(self)
        cdef MoveCode code = legal_code(self, move)
        after.untiled = True
        if source_of(code) == PLACEMENT:
            after.state.lid += tile_line(
                &after.state.boards[after.state.turn], colour_of(code), destination_of(code), True
            )
        else:
            draft(&after.state, code)
        return after

    def deal(self, factories=None, *, seed=None):
        """The next round's start, with the given factories or else with tiles drawn at random."""
        cdef Position after = copy_of(self)
        if phase_of(&self.state) != DEAL:
            raise refusals.of_deal(self)
        if factories is None:
            deal_by_seed(&after.state, seed)
        elif seed is None:
            read_deal(factories, &after.state)
        else:
            raise AzulError("bad_request", "/seed", "A deal takes either the factories or a seed, not both")
        return after

    def describe(self, move):
        """A legal move in words, such as "Take 3 red from factory 3 to line 4"."""
        cdef MoveCode code = legal_code(self, move)
        cdef int source = source_of(code), colour = colour_of(code), destination = destination_of(code)
        if source == PLACEMENT:
            name = NAMES[line_colour(self.state.boards[self.state.turn].lines, colour)]
            return f"Place the {name} tile of line {colour + 1} in column {destination + 1}"
        origin = "the center" if source == CENTER else f"factory {source + 1}"
        target = "the floor" if destination == FLOOR else f"line {destination + 1}"
        return f"Take {count_of(self.state.table.heaps[source], colour)} {NAMES[colour]} from {origin} to {target}"

    def projected(self):
        """The scores if the round ended now, with bonuses if that ends the game, and the best gray placements."""
        cdef State after
        cdef Tiling tilings[MAX_PLAYERS]
        if project(&self.state, False, &after, tilings) and not is_scored(self):
            add_bonuses(&after)
        return scores_of(&after)

    def tally(self, seat):
        """How one seat's projected score comes about."""
        cdef State after
        cdef Tiling tilings[MAX_PLAYERS]
        cdef int index = spelling.number(seat, 1, self.state.players, "/seat", "The seat", "bad_request") - 1, n
        cdef bint gray = self.state.gray, ends_game = project(&self.state, False, &after, tilings)
        cdef const Board* before = &self.state.boards[index]
        cdef const Tiling* tiling = &tilings[index]
        placements = []
        for n in range(ROWS):
            if not line_room(before.lines, n):
                column = None if tiling.columns[n] == SPILLED else tiling.columns[n] + 1
                colour = values.COLOURS[line_colour(before.lines, n)]
                placements.append(values.Placement(n + 1, column, colour, tiling.points[n]))
        return values.Tally(
            tuple(placements),
            floor_cost(tiling.floor_spaces),
            tuple([n + 1 for n in range(ROWS) if row_bits(tiling.board.wall, n) == 31]),
            tuple([n + 1 for n in range(ROWS) if column_bits(tiling.board.wall, n) == 31]),
            tuple([values.COLOURS[n] for n in range(COLOURS) if popcount(spaces_of(&tiling.board, n, gray)) == ROWS]),
            bonus(&tiling.board, gray),
            ends_game,
            self.projected()[index],
        )

    def adjudicate(self):
        """The result if the game stops here: full lines are tiled, floors paid and bonuses added."""
        cdef State after
        cdef Tiling tilings[MAX_PLAYERS]
        project(&self.state, True, &after, tilings)
        if not is_scored(self):
            add_bonuses(&after)
        return result_of(&after)

    def __eq__(self, other):
        if not isinstance(other, Position):
            return NotImplemented
        return memcmp(&self.state, &(<Position>other).state, sizeof(State)) == 0

    def __hash__(self):
        cdef uint64_t word, key = 0
        cdef size_t index
        for index in range(sizeof(State) // 8):
            memcpy(&word, <char*>&self.state + 8 * index, 8)
            key = mix(key ^ word)
        return <Py_hash_t>(key >> 1)

    def __reduce__(self):
        # cloudpickle, which Dask and notebooks use, cannot name a compiled class method.
        return methodcaller("from_dict", self.to_dict()), (Position,)

    def __repr__(self):
        return f"Position.parse({self.to_line()!r})"

    def __str__(self):
        return drawing.draw(self.to_dict(), self.phase, self.result)

    def _repr_html_(self):
        return drawing.draw_html(self.to_dict(), self.phase, self.result)
