// The shapes of the network's inputs, for play and for training alike.
//
// A block is an array in row-major order, and a feature is one of its cells. The order of the blocks is part of the
// network format, so a new one goes last. On the gray wall all colours are alike, and a colour axis is used at 0 only.
// A role counts seats from the player to move or, once the table is empty, from the next round's starter.
#pragma once
#include <cstdint>

namespace azul::features {

constexpr int MAX_AXES = 6;

struct Block {
    const char* name;
    const Block* previous;
    int start, end;
    int shape[MAX_AXES];  // 0 for an axis that it does not have
};

template <int... Axes>
struct Shaped : Block {
    constexpr Shaped(const char* name, const Block* previous, int start)
        : Block{name, previous, start, start + (Axes * ...), {Axes...}} {}
    constexpr Shaped(const char* name) : Shaped(name, nullptr, 0) {}
    constexpr Shaped(const char* name, const Block& previous) : Shaped(name, &previous, previous.end) {}

    // The number of the feature at one index on each axis.
    constexpr int at(decltype(Axes)... indices) const { return start + cell_at<int>(indices...); }

    // The same less `start`, for several features in the fields of one word.
    constexpr uint64_t cells(decltype(uint64_t(Axes))... indices) const { return cell_at<uint64_t>(indices...); }

private:
    template <typename Word>
    static constexpr Word cell_at(decltype(Word(Axes))... indices) {
        Word cell = 0;
        ((cell = cell * Axes + indices), ...);
        return cell;
    }
};

// Each open space of a tiled board: spaces.pxd. The tiles that it misses are 0 if its line has another colour.
constexpr Shaped<3, 10> GAME{"game"};                           // players - 2, factories
constexpr Shaped<7, 26> PROGRESS{"progress", GAME};             // bag_class(), tiles on the wall
constexpr Shaped<5, 32> ACROSS{"across", PROGRESS};             // column, its row's filled columns
constexpr Shaped<5, 32> DOWN{"down", ACROSS};                   // row, its column's filled rows
constexpr Shaped<5, 32> OF_COLOUR{"of colour", DOWN};           // row, the rows that have its colour
constexpr Shaped<5, 2, 5, 5> ITS_LINE{"its line", OF_COLOUR};   // row, has another colour, its tiles, tiles in the row
constexpr Shaped<7, 6, 28> EXPECTED{"expected", ITS_LINE};      // bag_class(), tiles missing, half tiles in the next deal
constexpr Shaped<6, 11, 5> WORTH{"worth", EXPECTED};            // tiles missing, points, tiles in its column
// Colours that it takes, the row's spaces that take its colour, it takes that colour (2: it takes its started line's),
// and the hope_class() of its row, its column and its colour.
constexpr Shaped<4, 4, 3, 3, 3, 3> GRAY_SPACE{"gray space", WORTH};

constexpr Block LAST_OF_A_SPACE = GRAY_SPACE;

// Each colour that the players contest: table.pxd. Two features at a round's end, and two others inside a round.
constexpr Shaped<7, 14> TO_COME{"to come"};                  // bag_class(), tiles expected in the next deal
constexpr Shaped<3, 10> DEAL_SIZE{"deal size", TO_COME};     // players - 2, factories
constexpr Shaped<13, 7, 5> GROUPED{"grouped", DEAL_SIZE};    // tiles on the table, in the center, the largest group up to 4
constexpr Shaped<3, 13, 10> REMAINING{"remaining", GROUPED};  // players - 2, tiles on the table, factories left

constexpr Block LAST_OF_A_COLOUR = REMAINING;

// One tiled board, for a network with a board layer: board.pxd.
constexpr Shaped<5, 32> ROW{"row"};                  // row, its filled columns
constexpr Shaped<5, 32> COLUMN{"column", ROW};       // column, its filled rows
constexpr Shaped<5, 32> COLOUR{"colour", COLUMN};    // colour, the rows that have it
constexpr Shaped<5, 5, 5> LINE{"line", COLOUR};      // line, colour, tiles
// Line, tiles missing, points. For an empty line: line, 0, how its free spaces touch.
constexpr Shaped<5, 5, 11> POINTS{"points", LINE};
constexpr Shaped<4, 5, 5> BONUSES{"bonuses", POINTS};  // tiles missing, tiles in its column, tiles of its colour
// An empty line, the colours that it could tile (6 more if the gray wall blocks one).
constexpr Shaped<5, 11> CHOICE{"choice", BONUSES};

// A tiled board against the bag: next_deal.pxd. A first axis of 2 is whether the bag all but fixes the deal.
// For each line: tiles missing, spare_class(), points and bonuses.
constexpr Shaped<2, 5, 6, 12> BEST_SPACE{"best space", CHOICE};
// Row, free spaces, spare_class() at its best space.
constexpr Shaped<2, 5, 3, 6> ROW_NEED{"row need", BEST_SPACE};
// For each column: free spaces, tiles missing, spare_class() at its worst space.
constexpr Shaped<2, 3, 8, 6> COLUMN_NEED{"column need", ROW_NEED};
// For each colour: rows without it, tiles missing or blocked, supply.
constexpr Shaped<2, 3, 10, 8> COLOUR_NEED{"colour need", COLUMN_NEED};
constexpr Shaped<5> BAG{"bag", COLOUR_NEED};  // whole deals in the bag

// Each colour of the next deal on a tiled board: colours.pxd. An axis of 13 is the colour's offer_class().
constexpr Shaped<13, 6, 4> ROOM{"room", BAG};        // tiles that the roomiest line takes, lines that take it
constexpr Shaped<13, 6, 12> USE{"use", ROOM};        // tiles missing for its best use or none, points and bonuses
constexpr Shaped<13, 8, 4> STARTED{"started", USE};  // tiles missing in its started lines, such lines
constexpr Shaped<5, 13> OFFER{"offer", STARTED};     // colour

// A tiled gray board: gray_wall.pxd. An axis of 3 that comes first is a hope_class(), and a last one of 4 is the stage.
constexpr Shaped<5, 3, 5> OPEN_ROW{"open row", OFFER};               // row, hope_class(), free spaces
constexpr Shaped<3, 5, 7, 4> OPEN_COLUMN{"open column", OPEN_ROW};   // free spaces, tiles missing beyond one for each
constexpr Shaped<3, 5, 4, 4> OPEN_COLOUR{"open colour", OPEN_COLUMN};  // the same for a colour
// For each space: row, colours that it takes, its line is empty or cannot or can go there, tiles beside and above or
// below it, tiles in its column beyond one if that can be completed.
constexpr Shaped<5, 4, 3, 4, 3> OPEN_SPACE{"open space", OPEN_COLOUR};

constexpr Block LAST_OF_A_STANDARD_BOARD = OFFER;
constexpr Block LAST_OF_A_BOARD = OPEN_SPACE;

// The table, and each board against it: table.pxd.
constexpr Shaped<4, 5, 38> FIT{"fit"};               // role, line, fit_now() or fit_next()
constexpr Shaped<4, 9, 10> FLOORED{"floored", FIT};  // role, floor spaces or 8 once the round is over, score near 0
constexpr Shaped<4, 64> LEAD{"lead", FLOORED};       // role, lead over the best other from -32
constexpr Shaped<2, 5, 10> SUPPLY{"supply", LEAD};   // on the table or expected in the next deal, colour, tiles
// For each colour: tiles in the center, how many too many for role 0, and for role 1.
constexpr Shaped<6, 5, 5> DANGER{"danger", SUPPLY};
constexpr Shaped<10, 6> STAGE{"stage", DANGER};  // factories left, colours in the center
constexpr Shaped<5> MARKER{"marker", STAGE};     // in the center, or 1 + the holder's role

// Each colour of the next deal at a round's end: colours.pxd. With 2 players only role 0 has these.
// Role (with 2 players, the colour's worth to the other), offer_class(), tiles missing for its best use, that use's
// worth, tiles missing for the keenest other's.
constexpr Shaped<4, 13, 6, 4, 6> CONTEST{"contest", MARKER};
// Role, offer_class(), tiles that its roomiest line takes, and the others' roomiest.
constexpr Shaped<4, 13, 6, 6> GLUT{"glut", CONTEST};

// What may be the last round of 3 or 4 players: table.pxd. Takes are those still to come, and turns a role's share.
// For each line: role, turns, fit_now(), its worth, an earlier role (for role 0, any other) has started its colour.
constexpr Shaped<4, 4, 21, 6, 2> STAKE{"stake", GLUT};
constexpr Shaped<3, 4, 15, 6> TURNS{"turns", STAKE};  // players - 2, role, takes, its empty lines
// For each colour: the last taker's role, factories left, tiles too many for it and for the role before, in the center.
constexpr Shaped<4, 3, 6, 5, 6> LEFTOVER{"leftover", TURNS};

// Each colour on a table of 3 or 4 players, for each role that has a turn left: offers.pxd. The last two axes are its
// further turns, and whether the colour lies in several groups.
// Role, the gain from its largest group, from all of it, and the most that a rival gains from that group.
constexpr Shaped<4, 7, 4, 4, 3, 2> GAIN{"gain", LEFTOVER};
// Role, tiles that its roomiest line takes, a group fits a line exactly, tiles in the largest group.
constexpr Shaped<4, 6, 2, 6, 3, 2> GROUP{"group", GAIN};

constexpr Block LAST_FOR_TWO = GLUT;
constexpr Block LAST_OF_THE_TABLE = GROUP;

// The policy's inputs. A stage is the longest row of any wall once tiled, and turns are the mover's further ones.
// A take: takes.pxd. A need is the tiles missing in a started line of the colour, and a room what any line takes.
constexpr Shaped<3, 8, 5, 6> TAKEN{"taken"};             // from a factory, the center or with the marker; tiles, turns, stage
constexpr Shaped<4, 6, 5, 6, 3> DENIED{"denied", TAKEN};  // role, tiles, its need, tiles left, turns
constexpr Shaped<4, 6, 10, 8> SPARED{"spared", DENIED};   // role, its room, tiles on the table, tiles left
constexpr Shaped<3, 6, 5, 5> PUSHED{"pushed", SPARED};    // tiles to the center, tiles there, the next player's need, own need
constexpr Shaped<8, 6, 6, 5> HEAPED{"heaped", PUSHED};    // tiles in the center then, own room, the next player's, turns
constexpr Shaped<3, 10, 6, 2> LEFT{"left", HEAPED};       // players - 2, factories left, colours in the center, from it

// Where its tiles go: takes.pxd. Line 5 is the floor.
constexpr Shaped<6, 6, 8, 6> FILLED{"filled", LEFT};            // line, its room, tiles, stage
constexpr Shaped<8, 8, 4> DROPPED{"dropped", FILLED};           // floor spaces taken, more of them, score near 0
constexpr Shaped<5, 5, 8, 5, 2> UNFILLED{"unfilled", DROPPED};  // line, tiles missing, tiles left, turns, a take fits exactly
constexpr Shaped<5, 11, 6, 3> SCORED{"scored", UNFILLED};       // tiles missing, points or 0 if blocked, stage, turns
constexpr Shaped<3, 5, 5, 6, 5> IN_COLUMN{"in column", SCORED};  // tiles missing, tiles in its column, column, stage, line
constexpr Shaped<3, 5, 6, 5> IN_COLOUR{"in colour", IN_COLUMN};  // tiles missing, tiles of its colour, stage, line
constexpr Shaped<3, 5, 6, 5, 3> IN_ROW{"in row", IN_COLOUR};     // tiles missing, tiles in its row, stage, line, lead
constexpr Shaped<5, 6, 2, 5> CLOSED{"closed", IN_ROW};           // line, empty lines, it is one of them, turns
constexpr Shaped<5, 3, 8, 10> SHARED{"shared", CLOSED};  // tiles missing, other started lines of the colour, tiles left, in the bag
constexpr Shaped<3, 4, 4, 6> BESIDE{"beside", SHARED};   // tiles missing, tiles beside it, started lines above and below it, stage

// A gray placement: placements.pxd. Progress is a third of the wall's tiles, and a dead space takes no colour any more.
constexpr Shaped<5, 5, 32> ALONG_ROW{"along row", BESIDE};           // line, column, the row's filled columns
constexpr Shaped<5, 5, 32> ALONG_COLUMN{"along column", ALONG_ROW};  // line, column, the column's filled rows
constexpr Shaped<11, 6> GAINED{"gained", ALONG_COLUMN};              // points, progress
constexpr Shaped<5, 6, 2, 6> COLUMN_LEFT{"column left", GAINED};     // for each column: tiles, has a dead space, progress
constexpr Shaped<5, 6, 2> ROW_LEFT{"row left", COLUMN_LEFT};         // for each row: tiles, has a dead space
constexpr Shaped<5, 4, 6> COLOUR_LEFT{"colour left", ROW_LEFT};      // tiles of the colour, rows shut to it, progress
// For each other line: how far below, tiles missing or empty, its columns then, may follow (2: beside a tile), column's tiles.
constexpr Shaped<9, 6, 4, 3, 5> FOLLOWING{"following", COLOUR_LEFT};

// Its column's hope_class() with the tile, and with the tile elsewhere; the column's tiles, progress.
constexpr Shaped<3, 3, 5, 6> COLUMN_KEPT{"column kept", FOLLOWING};
// For each colour: it is the tile's, its hope_class() then, its tiles, progress.
constexpr Shaped<2, 3, 6, 6> COLOUR_KEPT{"colour kept", COLUMN_KEPT};

constexpr Block LAST_OF_A_TAKE = BESIDE;
constexpr Block LAST_OF_A_MOVE = COLOUR_KEPT;

}  // namespace azul::features
