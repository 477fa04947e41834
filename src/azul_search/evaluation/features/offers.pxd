# The inputs that say what each colour on the table is worth to each of 3 or 4 players, and who comes to it first.
from libc.stdint cimport uint16_t, uint32_t

from azul_core.machine.bits cimport highest_bit, least, most, popcount
from azul_core.rules.state cimport MAX_PLAYERS
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, Tiles, count_of

from azul_search.evaluation.features.blocks cimport GAIN, GROUP
from azul_search.evaluation.summary cimport Summary


cdef inline uint32_t gains_of(int missing, int worth) noexcept nogil:
    # Six bits for each number of tiles from 1 to 5: a run of 1s as long as the class of what they gain on this line,
    # so that OR keeps the best line's.
    cdef int gain = 0x6666_5555_4443_3210ULL >> 4 * least(worth, 15) & 7
    return (ONE_OF_EACH >> 6 * (missing - 1) << 6 * (missing - 1)) * ((1U << gain) - 1)


cdef inline int gain_from(uint32_t gains, int tiles) noexcept nogil:
    return popcount(gains >> 6 * (least(tiles, 5) - 1) & 63)


cdef inline int offer_features(
    int players, const Summary** summaries, Tiles center, Tiles supply, uint32_t groups, int takes, uint16_t* features
) noexcept nogil:
    # Returns the number of features. A role's rivals are those who move before it, and for role 0 all others.
    cdef int now[MAX_PLAYERS]
    cdef int turns[MAX_PLAYERS]
    cdef int role, colour, tiles, sizes, largest, several, later, rival, fits, count = 0, roles = least(players, takes)
    cdef const Summary* summary
    for role in range(roles):
        turns[role] = (takes > role + players) + (takes > role + 2 * players)
    for colour in range(COLOURS):
        tiles = count_of(supply, colour)
        if not tiles:
            continue
        sizes = groups >> 6 * colour & 31
        largest = most(count_of(center, colour), 1 + highest_bit(sizes | 1))
        several = tiles > largest
        rival = 0
        for role in range(roles):
            now[role] = gain_from(summaries[role].gains[colour], largest)
            rival = most(rival, now[role] * (role > 0))
        for role in range(roles):
            summary = summaries[role]
            later = gain_from(summary.gains[colour], tiles)
            fits = (summary.any_wanted >> 6 * colour & sizes) != 0
            features[count] = GAIN.at(role, now[role], later + 1 >> 1, rival + 1 >> 1, turns[role], several)
            features[count + 1] = GROUP.at(
                role, count_of(summary.room, colour), fits, least(largest, 6) - 1, turns[role], several
            )
            rival = most(rival * (role > 0), now[role])
            count += 2
    return count
