"""A game as plain text, to and from the fields of its JSON.

    format: azul-game 1
    name: Ann
    name: Ben
    BBYR YRKK BYYK BYKW BRRW: 3Y2 CB1 ...

Headers come first. Then each line is a round: its deal, a colon, and its moves.
"""

import re
from itertools import islice
from typing import Any

from azul_core.errors import AzulError, warn, within
from azul_core.machine.files import with_newlines
from azul_core.notation import documents, json_text, line_text, spelling
from azul_core.position import Position
from azul_core.undealt import empty_table, usual_factories
from azul_core.values import MAX_STEPS

_RULE_HEADERS = ("players", "variant", "tiebreak")
_QUOTED = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_SCORES_COMMENT = "# Final scores: "


def _bad(message: str) -> AzulError:
    return AzulError("bad_request", "", message)


def _is_first_deal(start: Position) -> bool:
    """Whether the headers and the first round's deal say all that there is to say of this position."""
    undealt = empty_table(start.player_count, len(start.factories), start.variant, start.tiebreak)
    return all(len(tiles) == 4 for tiles in start.factories) and undealt.deal(start.factories) == start


def _quoted(text: str) -> str:
    is_plain = text.isprintable() and text == text.strip() and not text.startswith('"')
    return text if text and is_plain else json_text.dumps(text)


def _unquoted(text: str) -> Any:
    is_quoted = re.fullmatch(_QUOTED, text)
    return json_text.loads(text, "A quoted text") if is_quoted else text


def write(start: Position, record: dict[str, Any]) -> str:
    lines = [f"format: {record['format']} {record['version']}"]
    lines += [f"name: {_quoted(name)}" for name in record.get("names", ())]
    if "source" in record:
        lines.append(f"source: {_quoted(record['source'])}")
    if "cut" in record:
        lines.append("cut: yes")
    if "forfeit" in record:
        lines.append("forfeit: {seat} {cause}".format_map(record["forfeit"]))
    steps = record["steps"]
    if _is_first_deal(start):
        lines += [f"players: {start.player_count}", f"variant: {start.variant}", f"tiebreak: {start.tiebreak}"]
        steps = [{"deal": start.factories}, *steps]
    else:
        lines.append(f"start: {start.to_line()}")
    rounds = [""]
    for step in steps:
        if isinstance(step, dict):
            rounds.append(line_text.write_groups(step["deal"], " ") + ":")
        else:
            rounds[-1] += f" {step}"
    lines += ["", *(text.strip() for text in rounds if text)]
    if "result" in record:
        lines.append(_SCORES_COMMENT + ", ".join(map(str, record["result"]["scores"])))
    return "\n".join(lines) + "\n"


def read_deal(text: str) -> list[str]:
    """A deal's factories: parted by commas or the like if there are any, else by spaces."""
    parts = re.split(r"[,;/|]|(?<!light)-", text.lower().strip(" \t,;/|"), maxsplit=100)
    if len(parts) == 1:
        parts = text.split(maxsplit=100)
    return [spelling.tiles(line_text.read_group(part), "", f"Factory {n}") for n, part in enumerate(parts[:100], 1)]


def _round(line: str) -> list[Any]:
    """The steps of a line, which may lack its deal, its moves or the colon between them."""
    line = line.partition("#")[0].partition(" //")[0]
    line = re.sub(r"(?i)^(?:round\s*[0-9]+\s*[.:)]?|[0-9]+[.)])(?:\s+|$)", "", line)
    deal, colon, moves = line.partition(":")
    if not colon:
        leading = re.match(r"(?i)(?:(?:[byrkw]+|0)(?:[\s,;/|-]+|$)){0,500}", line)
        deal = leading[0] if leading else ""
        moves = line[len(deal) :]
    return [*([{"deal": read_deal(deal)}] if deal.strip() else []), *islice(spelling.moves(moves), MAX_STEPS + 2)]


def _header(line: str) -> tuple[str, str] | None:
    """A header's key and value, or None for the line of a round."""
    key, colon, value = line.partition(":")
    key = key.strip().lower()
    if not colon or not key.isalpha() or not key.strip("byrkw"):
        return None
    if key not in documents.GAME_HEADERS:
        raise _bad(f"A game has no header {spelling.shown(key)}. {spelling.nearest(key, documents.GAME_HEADERS)}")
    return key, value.strip()


def _listed_names(text: str) -> list[str]:
    """The names between commas. One in double quotes may hold a comma."""
    found = islice(re.finditer(rf"(?:^|,)(\s*+{_QUOTED}\s*+(?=,|$)|[^,]*)", text), 100)
    return [_unquoted(name[1].strip()) for name in found]


def _note(headers: dict[str, Any], key: str, value: str) -> None:
    if key == "name":
        headers.setdefault("names", []).append(_unquoted(value))
    elif key in headers:
        raise _bad(f"The header '{key}' is given twice")
    elif key == "names":
        headers[key] = _listed_names(value)
    elif key == "format":
        headers["format"], _, version = " ".join(value.lower().split()).partition(" ")
        headers["version"] = version or None
    elif key == "cut":
        headers[key] = spelling.word(value, ("yes", "no"), "/cut", "The header 'cut'", "bad_request") == "yes"
    elif key == "forfeit":
        if not (found := re.fullmatch(r"(?i)(?:seat\s*)?([0-9])(?:[\s,]+(?:(?:lost\s+)?on\s+)?(\w+))?", value)):
            raise _bad("Write the seat and the cause, as in 'forfeit: 2 conceded' or 'forfeit: 1 time'")
        headers[key] = {"seat": found[1], "cause": found[2]}
    elif key == "players":
        if "," in value:
            raise _bad("'players:' is the number of players, such as 2. For their names write 'names: Ann, Ben'")
        headers[key] = spelling.number(value, 2, 4, "", "The number of players", "bad_request")
    else:
        headers[key] = _unquoted(value)


def _check_names(names: list[str]) -> None:
    if not 2 <= len(names) <= 4:
        given = f"only one name, {spelling.shown(names[0])}" if len(names) == 1 else f"{len(names)} names"
        advice = "Write 'names: Ann, Ben', or a line 'name:' for each of the 2 to 4 seats"
        raise AzulError("bad_request", "/names", f"The game has {given}. {advice}")


def _player_count(stated: int | None, names: list[str] | None, factories: int) -> int:
    if stated:
        return stated
    usual = {count: usual_factories(count) for count in (2, 3, 4)}
    if names:
        if factories != usual[len(names)]:
            message = f"The first deal has {factories} factories, but {len(names)} players have {usual[len(names)]}"
            warn("/start/factories", f"{message}. If that is meant, add a header 'players: {len(names)}'")
        return len(names)
    for count in usual:
        if usual[count] == factories:
            return count
    raise _bad(f"The first deal has {factories} factories, not 5, 7 or 9. If so, add a header 'players: 2'")


def _first_position(rules: dict[str, Any], names: list[str] | None, steps: list[Any]) -> Position:
    if not steps or not isinstance(steps[0], dict):
        raise _bad("A game starts with a deal, such as 'BBYR YRKK BYYK BYKW BRRW: 3Y2', or with a 'start:' header")
    factories = steps[0]["deal"]
    players = _player_count(rules["players"], names, len(factories))
    with within("/start"):
        return empty_table(players, len(factories), rules["variant"], rules["tiebreak"]).deal(factories)


def read(text: object, first_line: int = 1) -> dict[str, Any]:
    if not isinstance(text, str):
        raise _bad(f"A game in plain text must be a text, not {spelling.shown(text)}")
    json_text.check_length(text, "A game")
    documents.refuse_position(text)
    headers: dict[str, Any] = {}
    steps: list[Any] = []
    for number, _, line in documents.lines(with_newlines(text), first_line):
        with within(place=f"Line {number}"):
            if header := _header(line):
                _note(headers, *header)
            else:
                steps += _round(line)
        if len(steps) > MAX_STEPS + 1:  # enough for the record to refuse
            break
    if "names" in headers:
        _check_names(headers["names"])
    rules = {key: headers.pop(key, None) for key in _RULE_HEADERS}
    if "start" not in headers:
        headers["start"] = _first_position(rules, headers.get("names"), steps)
        del steps[0]
    elif any(rules.values()):
        raise _bad("The 'start' position gives the players, the variant and the tiebreak. Leave those headers out")
    return {**headers, "steps": steps}


def noted_scores(text: str) -> tuple[int, ...] | None:
    """The final scores of the comment that `write` ends with, if the text has it."""
    found = re.search(rf"(?m)^{_SCORES_COMMENT}([0-9]{{1,5}}(?:, [0-9]{{1,5}}){{1,3}})\s", text + "\n")
    return tuple(map(int, found[1].split(","))) if found else None
