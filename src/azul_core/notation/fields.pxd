from azul_core.rules.tiles cimport TILES_OF_A_COLOUR, Tiles


cdef enum:
    NO_COLOUR = -1

# Where a value stands. Its pointer and its name are only spelled out when they are needed.
cdef enum Part:
    FACTORY, MIDDLE, BAG, LID, LINE, WALL_ROW, FLOOR_TILES, SCORE

cdef struct Place:
    Part part
    int seat
    int index

# The tiles on the table and the boards, and where each colour's count first passed 20.
cdef struct Census:
    int seen[5]
    Place excess[5]


cdef tuple spelled(Place place)
cdef int refuse(Place place, str cause) except -1
cdef bint is_plain_object(object value, dict known) except -1
cdef int read_number(object value, int low, int high, int default, str pointer, str name) except -1
cdef bint is_second(object value, tuple choices, str pointer, str name) except -1
cdef tuple read_list(object value, int shortest, int longest)
cdef int refuse_list(object value, str pointer, str wanted) except -1
cdef Tiles read_tiles(object value, int room, Place place, Census* census) except? 0xFFFFFFFF
cdef bint is_plain_row(object value) except -1


cdef inline Place at(Part part, int seat, int index) noexcept:
    cdef Place place
    place.part, place.seat, place.index = part, seat, index
    return place


cdef inline int colour_for(Py_UCS4 letter) noexcept:
    if letter == "B":
        return 0
    elif letter == "Y":
        return 1
    elif letter == "R":
        return 2
    elif letter == "K":
        return 3
    elif letter == "W":
        return 4
    return NO_COLOUR


cdef inline bint is_within(object value, int low, int high) except -1:
    return type(value) is int and low <= value <= high


cdef inline void note(Census* census, int colour, int count, Place place) noexcept:
    if census.seen[colour] <= TILES_OF_A_COLOUR:
        census.excess[colour] = place
    census.seen[colour] += count
