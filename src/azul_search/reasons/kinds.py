"""The kinds of mistake, and what to do about each."""

from typing import Literal

Kind = Literal["floor", "open_line", "wall", "bonus", "denial", "marker", "ending"]
KIND_NAMES: dict[Kind, str] = {
    "floor": "The floor",
    "open_line": "Filling lines",
    "wall": "Building the wall",
    "bonus": "A bonus",
    "denial": "Helping an opponent",
    "marker": "The marker",
    "ending": "Ending the game",
}
KIND_ADVICE: dict[Kind, str] = {
    "floor": "Count what will be left for your last takes of the round, and keep a line free for it.",
    "open_line": "Before you start a line, check that the table still has the tiles to fill it this round.",
    "wall": "Fill lines whose tile lands next to those on your wall, since a tile scores every run that it joins.",
    "bonus": "See which column or colour is nearest to complete, and save its lines for the tiles that it lacks.",
    "denial": "Before you take, see what the next player needs, and what your take leaves them in the center.",
    "marker": "Take from the center first when the first pick of the next round is worth a point on the floor.",
    "ending": "A full row ends the game: finish one when you lead, and put it off when you trail.",
}
