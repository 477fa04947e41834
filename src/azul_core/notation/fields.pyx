"""Reads one field of a position: directly if it is canonical, and else by way of `spelling`."""
from libc.string cimport memset

from azul_core.rules.tiles cimport COLOURS, TILES_OF_A_COLOUR, Tiles, tiles_of
from azul_core.rules.wall cimport ROWS

from azul_core.notation import spelling
from azul_core.errors import InvalidPosition
from azul_core.values import COLOUR_NAMES


cdef tuple PARTS = (
    ("/factories/{1}", "Factory {1}"),
    ("/center", "The center"),
    ("/bag", "The bag"),
    ("/lid", "The lid"),
    ("/players/{0}/lines/{1}", "Player {0}'s line {1}"),
    ("/players/{0}/wall/{1}", "Player {0}'s wall row {1}"),
    ("/players/{0}/floor", "Player {0}'s floor"),
    ("/players/{0}/score", "Player {0}'s score"),
)
cdef tuple LETTERS = tuple(COLOUR_NAMES)
cdef tuple NAMES = tuple(COLOUR_NAMES.values())


cdef tuple spelled(Place place):
    pointer, name = PARTS[<int>place.part]
    return pointer.format(place.seat, place.index), name.format(place.seat + 1, place.index + 1)


cdef int refuse(Place place, str cause) except -1:
    pointer, name = spelled(place)
    raise InvalidPosition(pointer, f"{name} {cause}")


cdef bint is_plain_object(object value, dict known) except -1:
    if type(value) is not dict:
        return False
    for key in <dict>value:
        if key not in known:
            return False
    return True


cdef int read_number(object value, int low, int high, int default, str pointer, str name) except -1:
    if value is None:
        return default
    return value if is_within(value, low, high) else spelling.number(value, low, high, pointer, name)


cdef bint is_second(object value, tuple choices, str pointer, str name) except -1:
    # Of two words, the first is the default.
    if value is not None and not (type(value) is str and value in choices):
        value = spelling.word(value, choices, pointer, name)
    return value == choices[1]


cdef tuple read_list(object value, int shortest, int longest):
    # None if this is no such list. A copy, which nothing can shorten while it is read.
    if isinstance(value, (list, tuple)) and len(value) <= longest:
        items = tuple(value)
        if shortest <= len(items) <= longest:
            return items
    return None


cdef int refuse_list(object value, str pointer, str wanted) except -1:
    got = f"a list of {len(value):,}" if isinstance(value, (list, tuple)) else spelling.shown(value)
    raise InvalidPosition(pointer, f"{wanted}, not {got}")


cdef bint count_plain(object value, int* counts) except -1:
    cdef Py_UCS4 letter
    cdef int colour
    memset(counts, 0, COLOURS * sizeof(int))
    if type(value) is str and len(<str>value) <= 1000:
        for letter in <str>value:
            colour = colour_for(letter)
            if colour == NO_COLOUR:
                return False
            counts[colour] += 1
        return True
    if type(value) is dict and len(<dict>value) == COLOURS:
        for colour in range(COLOURS):
            count = (<dict>value).get(LETTERS[colour])
            if not is_within(count, 0, TILES_OF_A_COLOUR):
                return False
            counts[colour] = count
        return True
    return value is None


cdef Tiles read_tiles(object value, int room, Place place, Census* census) except? 0xFFFFFFFF:
    cdef int counts[5]
    cdef int colour, found = 0
    cdef Tiles tiles = 0
    if not count_plain(value, counts):
        count_plain(spelling.tiles(value, *spelled(place)), counts)
    for colour in range(COLOURS):
        found += counts[colour]
    for colour in range(COLOURS):
        if counts[colour] > TILES_OF_A_COLOUR:
            refuse(place, f"holds {counts[colour]} {NAMES[colour]} tiles, but the game has only 20")
        tiles += tiles_of(colour, counts[colour])
        if census != NULL and counts[colour]:
            note(census, colour, counts[colour], place)
    if found > room:
        refuse(place, f"holds {found} tiles, but has room for only {room}")
    return tiles


cdef bint is_plain_row(object value) except -1:
    cdef Py_UCS4 letter
    if type(value) is not str or len(<str>value) != ROWS:
        return False
    for letter in <str>value:
        if letter != "." and colour_for(letter) == NO_COLOUR:
            return False
    return True
