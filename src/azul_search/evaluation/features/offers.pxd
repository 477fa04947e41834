# The inputs that say what each colour on the table is worth to each of 3 or 4 players, and who comes to it first.
# All colours are worked out at once. A gain is a run of 1s as long as its class, so that OR keeps the best.
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from azul_core.machine.bits cimport highest_bit, least, most
from azul_core.rules.state cimport MAX_PLAYERS
from azul_core.rules.tiles cimport (
    COLOURS,
    ONE_OF_EACH,
    Tiles,
    bits_in_each,
    colours_in,
    colours_over,
    count_of,
    tiles_of,
)
from azul_core.rules.wall cimport ROWS

from azul_search.evaluation.features.blocks cimport GAIN, GROUP
from azul_search.evaluation.summary cimport Summary


cdef inline uint32_t gain_of(int colour, int worth) noexcept nogil:
    return tiles_of(colour, (1 << (0x6666_5555_4443_3210ULL >> 4 * least(worth, 15) & 7)) - 1)


cdef inline int stake_class(int worth) noexcept nogil:
    return (worth >= 2) + (worth >= 4) + (worth >= 6) + (worth >= 9) + (worth >= 14)


cdef inline uint64_t widened(uint32_t by_colour) noexcept nogil:
    # Twelve bits a colour, which hold a feature's number. The colours change places.
    return by_colour & 0o77_00_77_00_77 | <uint64_t>(by_colour & 0o77_00_77_00) << 30


cdef inline uint64_t coarse(uint32_t gains) noexcept nogil:
    # Half of each one's class, rounded up.
    return widened((gains & ONE_OF_EACH) + (gains >> 2 & ONE_OF_EACH) + (gains >> 4 & ONE_OF_EACH))


cdef inline void gains_from(int roles, const Summary** summaries, Tiles tiles, uint32_t* gains) noexcept nogil:
    # By role.
    cdef uint32_t enough[ROWS]
    cdef int role, count
    for count in range(ROWS):
        enough[count] = 63 * colours_over(tiles, count)
    for role in range(roles):
        gains[role] = 0
        for count in range(ROWS):
            gains[role] |= summaries[role].gains[count] & enough[count]


cdef inline int offer_features(
    int players, const Summary** summaries, Tiles center, Tiles supply, uint32_t groups, int takes, uint16_t* features
) noexcept nogil:
    # Returns the number of features. A role's rivals are those who move before it, and for role 0 all others.
    cdef uint32_t now[MAX_PLAYERS]
    cdef uint32_t later[MAX_PLAYERS]
    cdef int shifts[COLOURS]
    cdef uint32_t rivals = 0
    cdef uint64_t each = widened(ONE_OF_EACH), turns, fits, gain, group
    cdef Tiles largest = 0, sizes = 0
    cdef int role, colour, tiles, at, offered = 0, roles = least(players, takes)
    for colour in range(COLOURS):
        tiles = most(count_of(center, colour), 1 + highest_bit(count_of(groups, colour) | 1))
        largest += tiles_of(colour, least(tiles, count_of(supply, colour)))
        sizes += tiles_of(colour, least(tiles, 6) - 1)
        shifts[offered] = 6 * colour + 30 * (colour & 1)
        offered += count_of(supply, colour) > 0
    cdef uint64_t several = widened(colours_in(supply - largest))
    gains_from(roles, summaries, largest, now)
    gains_from(roles, summaries, supply, later)
    for role in range(1, roles):
        rivals |= now[role]
    for role in range(roles):
        turns = each * ((takes > role + players) + (takes > role + 2 * players))
        fits = widened(colours_in(summaries[role].any_wanted & groups))
        gain = GAIN.cells(
            each * role, widened(bits_in_each(now[role])), coarse(later[role]), coarse(rivals), turns, several
        )
        group = GROUP.cells(each * role, widened(summaries[role].room), fits, widened(sizes), turns, several)
        for at in range(offered):
            features[2 * at] = GAIN.start + (gain >> shifts[at] & 4095)
            features[2 * at + 1] = GROUP.start + (group >> shifts[at] & 4095)
        features += 2 * offered
        rivals = (rivals if role else 0) | now[role]
    return 2 * offered * roles
