"""Puts the players' names into reasons, which are first worded with "player 2"."""

import re
from collections.abc import Iterable, Sequence

# A name is known by the words around it, so that a player may be called "red" or "line".
_BEFORE = r"^The price: |^Denies |^Forces |^Expects |^The win hangs on a choice by |\d for |^"
_AFTER = r" would | the \w+ to complete | to drop |, who by then cannot win|(?:,| and) \d+ for |$"


def named(sentences: Iterable[str], names: Sequence[str], old_names: Sequence[str] = ()) -> tuple[str, ...]:
    """`old_names` are those that the sentences were given before."""
    olds = old_names or [f"Player {seat}" for seat in range(1, len(names) + 1)]
    pairs = [(old, new) for old, new in zip(olds, names, strict=True) if new and new != old]
    if not pairs:
        return tuple(sentences)
    players = {form: new for old, new in pairs for form in _forms(old)}
    owners = {_possessive(old): _possessive(new) for old, new in pairs}
    player = re.compile(f"({_BEFORE})({_any_of(players)})(?={_AFTER})")
    owner = re.compile(rf"(?<=: )({_any_of(owners)})(?= line \d)")
    owned = (owner.sub(lambda at: owners[at[1]], each) for each in sentences)
    return tuple(player.sub(lambda at: at[1] + _forms(players[at[2]])[bool(at[1])], each) for each in owned)


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, texts))


def _possessive(name: str) -> str:
    return "your" if name == "You" else f"{_forms(name)[1]}'s"


def _forms(name: str) -> tuple[str, str]:
    """At the start of a sentence, and inside one."""
    return name, name.lower() if re.fullmatch(r"You|Player \d", name) else name
