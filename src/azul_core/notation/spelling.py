"""Every spelling that people use for tiles, walls, numbers, words and moves, turned into the canonical one.

A function here takes the value, its JSON Pointer, and what a message calls it ("Player 2's line 3").
"""

import operator
import os
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from azul_core.errors import AzulError, IllegalMove, InvalidPosition
from azul_core.values import COLOUR_NAMES, COLOURS, MAX_SEED

_LONGEST = 1_000  # characters or items; all 100 tiles by name take about 700
_LIKENESS = 0.7  # two letters swapped in four give 0.75, and unrelated words reach 0.65
_COLOUR_WORDS = {
    **{letter.lower(): letter for letter in COLOURS},
    **{name: letter for letter, name in COLOUR_NAMES.items()},
    **dict.fromkeys(("cyan", "teal", "lightblue"), "W"),
    "orange": "Y",
}
_OTHER_SPELLINGS = {"grey": "gray", "centre": "center"}
_EMPTY_MARKS = (".", "-", "_", "\N{MIDDLE DOT}", "\N{EN DASH}")
_COLOUR_HELP = "The colours are B (blue), Y (yellow), R (red), K (black) and W (white)"
_COLOUR = rf"light[\s_-]*blue|{'|'.join(sorted(_COLOUR_WORDS, key=len, reverse=True))}"
_SOURCE = r"[1-9]|center|centre|c"
_MOVE = (
    r"(?:[0-9]{1,4}[.)]\s*)?"  # its number in a game
    r"(?:(?P<line>[1-5])\s*@\s*(?P<column>[1-5])"
    rf"|(?:factory\s*)?(?P<source>{_SOURCE})[\s,>-]*(?P<colour>{_COLOUR})[\s,>-]*"
    r"(?:to\s+)?(?:the\s+)?(?:line\s*)?(?P<target>[1-5]|floor|f)"
    # The sentences of Position.describe.
    rf"|(?:take\s+)?(?:the\s+)?(?:(?P<count>[0-9]{{1,2}})\s+)?(?P<taken>{_COLOUR})s?\s+(?:tiles?\s+)?"
    rf"from\s+(?:the\s+)?(?:factory\s*)?(?P<origin>{_SOURCE})\s+to\s+(?:the\s+)?(?:line\s*)?(?P<to>[1-5]|floor)"
    rf"|place\s+(?:the\s+)?(?:(?P<placed>{_COLOUR})\s+)?(?:tile\s+)?(?:of|from)\s+line\s*(?P<row>[1-5])"
    r"\s+in\s+column\s*(?P<in>[1-5]))"
    r"\.?(?:\s*[?!]{1,2})?"  # an annotator's mark
)


def shown(value: object) -> str:
    """A value as a message quotes it: short, and with no control character."""
    if isinstance(value, str):
        return repr(value[:40] + "..." * (len(value) > 40))
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if (whole := integer(value)) is not None:
        return str(whole) if abs(whole) < 10**30 else "a huge number"
    if isinstance(value, float):
        return str(value)
    if isinstance(value, list | tuple):
        return "a list"
    return "an object" if isinstance(value, Mapping) else f"a value of type {type(value).__name__}"


def pointer(field: str, key: object) -> str:
    """The JSON Pointer of a key in the object at `field`."""
    return f"{field}/{key[:40].replace('~', '~0').replace('/', '~1')}" if isinstance(key, str) else field


def _error(code: str, field: str, message: str) -> AzulError:
    return InvalidPosition(field, message) if code == "invalid_position" else AzulError(code, field, message)


def _folded(text: str) -> str:
    """In lower case, with full-width letters and no-break spaces made plain."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKC", text)
    return text.lower()


def fields(
    value: object, known: Collection[str], field: str, what: str, code: str = "invalid_position"
) -> dict[str, Any]:
    """An object's fields under their canonical names. An unknown one is refused, with the nearest known one."""
    if not isinstance(value, Mapping):
        raise _error(code, field, f"{what} must be an object, not {shown(value)}")
    found: dict[str, Any] = {}
    for key, item in value.items():
        name = _OTHER_SPELLINGS.get(key) or key
        if name not in known:
            raise _error(code, pointer(field, key), f"{what} has no field {shown(key)}. {nearest(key, known)}")
        if name in found:
            raise _error(code, pointer(field, key), f"{what} gives '{name}' twice, in two spellings")
        found[name] = item
    return found


def nearest(name: object, known: Collection[str]) -> str:
    """A sentence that offers the known name that `name` begins or misspells, or else all of them."""
    from difflib import get_close_matches

    typed = name[:40].lower() if isinstance(name, str) else ""
    longer = [each for each in known if typed and each.startswith(typed)]
    close = longer or get_close_matches(typed, list(known), n=1, cutoff=_LIKENESS)
    return f"Did you mean '{close[0]}'?" if close else f"Known are: {', '.join(known)}"


def integer(value: Any) -> int | None:
    """Python's own int for any kind of integer, such as NumPy's. None for true, false and all else."""
    try:
        return None if isinstance(value, bool) or getattr(value, "dtype", None) == "bool" else operator.index(value)
    except TypeError:
        return None


def number(value: object, low: int, high: int, field: str, what: str, code: str = "invalid_position") -> int:
    """A whole number in a range, from 4, 4.0 or "4", but never from true."""
    whole = None
    if isinstance(value, str):
        if match := re.fullmatch(r"([+-]?[0-9]{1,30})(\.0*)?", _folded(value).strip()):
            whole = int(match[1])
    elif isinstance(value, float):
        whole = int(value) if value.is_integer() else None
    else:
        whole = integer(value)
    if whole is None or not low <= whole <= high:
        raise _error(code, field, f"{what} must be a whole number from {low:,} to {high:,}, not {shown(value)}")
    return whole


def flag(value: object, field: str, what: str) -> bool:
    """True or false, from Python or NumPy, but never from a number."""
    if isinstance(value, bool) or (getattr(value, "dtype", None) == "bool" and getattr(value, "shape", None) == ()):
        return bool(value)
    raise AzulError("bad_request", field, f"{what} must be true or false, not {shown(value)}")


def seed(value: object) -> int:
    """A 64-bit seed: the given one, or a fresh one for None."""
    if value is None:
        return int.from_bytes(os.urandom(8))
    return number(value, 0, MAX_SEED, "/seed", "The seed", "bad_request")


def _plain_word(text: str) -> str:
    text = _folded(text).strip()
    return _OTHER_SPELLINGS.get(text, text)


def word(value: object, choices: tuple[str, ...], field: str, what: str, code: str = "invalid_position") -> str:
    """One of `choices`, in any case and either English spelling."""
    if isinstance(value, str) and _plain_word(value) in choices:
        return _plain_word(value)
    raise _error(code, field, f"{what} must be {' or '.join(map(repr, choices))}, not {shown(value)}")


def marker(value: object, players: int, field: str) -> int:
    """The seat that holds the marker, or 0 for the center."""
    if value is None or (isinstance(value, str) and _plain_word(value) in ("center", "c", "")):
        return 0
    try:
        return number(value, 1, players, field, "The marker")
    except AzulError:
        message = f"The marker must be 'center' or its holder's seat, 1 to {players}, not {shown(value)}"
        raise InvalidPosition(field, message) from None


def _words(value: object, field: str, what: str) -> Iterator[str]:
    """The words, numbers and marks of a text or a list of texts, in lower case. An empty item is a dot."""
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > _LONGEST or sum(len(item) for item in items if isinstance(item, str)) > _LONGEST:
        raise InvalidPosition(field, f"{what} is far too long: the game has 100 tiles")
    for item in items:
        if item is not None and not isinstance(item, str):
            raise InvalidPosition(field, f"{what} must hold tiles as letters or colour names, not {shown(item)}")
        text = re.sub(r"light[\s_-]*blue", "lightblue", _folded(item or ""))
        yield from re.findall(r"[a-z]+|[0-9]+|[^\s,;]", text) or ["."]


def _letters(text: str, allowed: str, field: str, what: str) -> str:
    """The tiles that one word stands for: a colour's name, or a run of letters."""
    if colour := _COLOUR_WORDS.get(text) or (len(text) > 3 and _COLOUR_WORDS.get(text.removesuffix("s"))):
        return colour
    if all(letter in allowed for letter in text.upper()):
        return text.upper()
    if text == "marker" or text.isdigit():
        advice = "Write each tile out, and give the first-player marker in the position's 'marker'"
    else:
        advice = _COLOUR_HELP
    raise InvalidPosition(field, f"{what} holds {shown(text.upper())}, which is not a tile. {advice}")


def tiles(value: object, field: str, what: str) -> str:
    """Loose tiles as letters in canonical order, from a text, a list, or an object of counts by colour."""
    if isinstance(value, Mapping):
        counts: dict[str, int] = {}
        for key, count in value.items():
            at = pointer(field, key)
            colour = _colour(key)
            if colour is None:
                raise InvalidPosition(at, f"{what} counts {shown(key)}, which is not a colour. {_COLOUR_HELP}")
            if colour in counts:
                raise InvalidPosition(at, f"{what} counts {COLOUR_NAMES[colour]} twice")
            counts[colour] = 0 if count is None else number(count, 0, 20, at, f"{what}'s {COLOUR_NAMES[colour]}")
        return "".join(colour * counts.get(colour, 0) for colour in COLOURS)
    words = (text for text in _words(value, field, what) if text not in _EMPTY_MARKS)
    return "".join(sorted("".join(_letters(text, COLOURS, field, what) for text in words), key=COLOURS.index))


def _colour(name: object) -> str | None:
    return _COLOUR_WORDS.get(re.sub(r"[\s_-]", "", name.lower())) if isinstance(name, str) else None


def wall_row(value: object, field: str, what: str) -> str:
    """Five spaces from the left: a colour's letter, X for a tile whose colour is not said, or a dot."""
    if value is None or (isinstance(value, str | list | tuple) and not value):
        return "....."
    words = _words(value, field, what)
    row = "".join("." if text in _EMPTY_MARKS else _letters(text, COLOURS + "X", field, what) for text in words)
    if len(row) != 5:
        raise InvalidPosition(field, f"{what} has {len(row)} spaces, not 5. Write a dot for each empty one: 'B..K.'")
    # The terminal draws an empty space as a small letter, so a row copied from it would be read as complete.
    letters = re.sub(r"[\s,;]", "", value) if isinstance(value, str) else ""
    if letters.upper() == row and row.isalpha() and letters not in (row, row.lower()):
        meant = re.sub("[a-z]", ".", letters)
        raise InvalidPosition(field, f"{what} mixes capitals and small letters. For empty spaces write dots: '{meant}'")
    return row


def _canonical_move(match: re.Match[str]) -> str:
    if line := match["line"] or match["row"]:
        return f"{line}@{match['column'] or match['in']}"
    source, target = match["source"] or match["origin"], match["target"] or match["to"]
    return f"{source[0]}{_colour(match['colour'] or match['taken'])}{target[0]}".upper()


def _not_a_move(value: object) -> IllegalMove:
    return IllegalMove(
        "",
        f"{shown(value)} is not a move. Write the source (1 to 9, or C), the colour (B, Y, R, K or W) and the line "
        "(1 to 5, or F), such as 3R4 or CBF; or line@column on the gray wall, such as 4@2",
    )


def _match_move(value: object) -> re.Match[str]:
    if isinstance(value, str) and len(value) <= _LONGEST and (match := re.fullmatch(_MOVE, _folded(value).strip())):
        return match
    raise _not_a_move(value)


def move(value: object) -> str:
    """A move's canonical text, from such as "3r4?!", "centre light blue floor" and the engine's own sentences."""
    return _canonical_move(_match_move(value))


def claims(text: str) -> tuple[int | None, str | None]:
    """What a move's sentence says beyond the move: how many tiles it takes, and which colour it places."""
    match = _match_move(text)
    return None if match["count"] is None else int(match["count"]), _colour(match["placed"])


def moves(text: str) -> Iterator[str]:
    """Each move in a row of them, parted by spaces, commas or semicolons: canonical, unless it makes `claims`."""
    for match in re.finditer(rf"{_MOVE}(?![^\s,;])|(?P<other>[^\s,;]+)", _folded(text)):
        if match["other"]:
            raise _not_a_move(match["other"].upper())
        yield match[0] if match["count"] or match["placed"] else _canonical_move(match)
