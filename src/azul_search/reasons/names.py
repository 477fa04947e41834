"""Puts the players' names into reasons, which are first worded with "player 2"."""

import re
from collections.abc import Iterable, Sequence

# A name is known by the words around it, so that a player may be called "red" or "line".
_BEFORE = "^In return, |^Denies |^Forces |^Expects |^The win hangs on a choice by |^"
_AFTER = " would | the \\w+ to complete | to drop |, who cannot win"


def named(sentences: Iterable[str], names: Sequence[str], old_names: Sequence[str] = ()) -> tuple[str, ...]:
    """`old_names` are those that the sentences were given before."""
    olds = old_names or [f"Player {seat}" for seat in range(1, len(names) + 1)]
    changes = {form: new for old, new in zip(olds, names, strict=True) if new and new != old for form in _forms(old)}
    if not changes:
        return tuple(sentences)
    pattern = re.compile(f"({_BEFORE})({'|'.join(map(re.escape, changes))})(?={_AFTER})")
    return tuple(pattern.sub(lambda at: at[1] + _forms(changes[at[2]])[bool(at[1])], each, 1) for each in sentences)


def _forms(name: str) -> tuple[str, str]:
    """At the start of a sentence, and inside one."""
    return name, name.lower() if re.fullmatch(r"You|Player \d", name) else name
