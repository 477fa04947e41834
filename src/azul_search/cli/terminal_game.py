"""The dialogue of `azul play`."""

import shlex
import subprocess
import sys
from contextlib import suppress

from rich.text import Text

from azul_core import AzulError, Deal, Move, Position
from azul_core.machine.files import printable
from azul_core.notation.game_text import read_deal
from azul_search import Engine, Limits, explain
from azul_search.cli.drawing import positions as drawing
from azul_search.cli.prompt import ask
from azul_search.play.session import Session

_HINT_LIMITS = Limits(time_ms=500)
_HINT_MOVES = 3
_COMMANDS = {
    "hint": "the best moves, with reasons",
    "moves": "every legal move",
    "undo": "take back the last move or deal that was typed",
    "board": "draw the position again",
    "position": "the position as one line, for `azul hint`",
    "help": "this list",
    "quit": "leave; the game is saved",
}
_SHORT = {
    "h": "hint",
    "m": "moves",
    "u": "undo",
    "b": "board",
    "p": "position",
    "?": "help",
    "q": "quit",
    "exit": "quit",
}
_HOW_TO = {
    "draft": "Type source, colour and line: 3R4 is factory 3, red, line 4, and CBF is center, blue, floor.",
    "tiling": "Type line and column: 4@2 puts line 4's tile in column 2.",
    "deal": "Type each factory's tiles, such as BBYR KKWR ... (B blue, Y yellow, R red, K black, W white).",
}


class TerminalGame:
    def __init__(self, session: Session, engine: Engine, path: str) -> None:
        self.session = session
        self.engine = engine
        self.path = path
        self.console = drawing.console()
        self.saved = False

    @property
    def position(self) -> Position:
        return self.session.game.final

    def run(self) -> None:
        self.session.record().save(self.path)  # a path that cannot be written fails before anyone has played
        self.saved = True
        self.say(f"Saving to {self.path}. Commands: {', '.join(_COMMANDS)}.", "dim")
        try:
            with suppress(EOFError):
                while self.position.phase != "over" and not self.session.cut:
                    self.take_turn()
                self.show_end()
        finally:
            self.say_goodbye()

    def take_turn(self) -> None:
        position, session = self.position, self.session
        if session.waits_for_person(position):
            self.draw()
            if position.phase != "draft" or len(session.game.steps) <= position.player_count:
                self.say(_HOW_TO[position.phase], "dim")
            while self.session is session:
                try:
                    self.obey(self.ask())
                except AzulError as error:
                    self.say(error.message, "red")
        elif position.phase == "deal":
            self.take_step(session.random_deal())
        else:
            level = session.players[position.to_move - 1]
            self.take_step(self.engine.hint(position, level=level, seed=session.seed).best)

    def ask(self) -> str:
        position = self.position
        who = f"Deal {position.round}" if position.phase == "deal" else self.session.names[position.to_move - 1]
        return ask(self.console, who)

    def obey(self, line: str) -> None:
        position = self.position
        match _SHORT.get(line.lower(), line.lower()):
            case "":
                pass
            case "quit":
                raise EOFError
            case "help":
                self.say(_HOW_TO[position.phase])
                for name, meaning in _COMMANDS.items():
                    self.say(f"  {name:<10}{meaning}")
            case "board":
                self.draw()
            case "position":
                self.offer(position.to_line())
            case "undo":
                self.undo()
            case "hint" | "moves" if position.phase == "deal":
                self.say(f"The deal comes first. {_HOW_TO['deal']}")
            case "hint":
                moves = self.engine.hint(position, _HINT_LIMITS, top=_HINT_MOVES).moves
                names = list(map(printable, self.session.names))
                reasons = [explain(position, each, names) for each in moves]
                self.console.print(drawing.move_table(position, moves, reasons))
            case "moves":
                self.say(" ".join(map(str, position.legal_moves())))
            case _ if position.phase == "deal":
                self.take_step(Deal(position.deal(read_deal(line)).factories))
            case _:
                move = Move.parse(line)
                position.play(line)  # as with the deal above, a refusal should not cite the record's step number
                self.take_step(move)

    def undo(self) -> None:
        earlier = self.session.undo()
        if earlier is None:
            self.say("There is nothing to undo.")
            return
        undone = self.session.game.steps[len(earlier.game.steps) :]
        self.say(f"Took back: {', '.join(str(step) if isinstance(step, Move) else 'the deal' for step in undone)}")
        self.keep(earlier)

    def take_step(self, step: Move | Deal) -> None:
        before, names = self.position, self.session.names
        self.keep(self.session.then(step))
        if isinstance(step, Deal):
            return
        self.console.print(
            Text.assemble(
                f"{printable(names[before.to_move - 1])} plays ",
                (str(step), drawing.TILE_STYLES.get(step.colour or "", "bold")),
                f": {before.describe(step)}",
            )
        )
        if self.position.phase == "deal":
            opening = next(each for each in self.session.game.positions() if each.round == before.round)
            seats = zip(names, opening.scores, self.position.scores, strict=True)
            scores = ", ".join(f"{name} {now} ({now - then:+})" for name, then, now in seats)
            self.say(f"Round {before.round} ends: {scores}", "bold")

    def keep(self, session: Session) -> None:
        self.session = session
        self.saved = False
        try:
            session.record().save(self.path)
            self.saved = True
        except OSError as error:
            self.say(f"Could not save to {self.path}: {error.strerror}. The next move tries again.", "red")

    def draw(self) -> None:
        self.console.print()
        self.console.print(drawing.draw_position(self.position, self.session.names))

    def show_end(self) -> None:
        self.draw()
        if self.session.cut:
            scores = " to ".join(map(str, self.position.adjudicate().scores))
            self.say(f"Stopped at the round limit, at {scores} with bonuses.")

    def say_goodbye(self) -> None:
        if not self.saved:
            with suppress(OSError):  # Ctrl-C may have come in the middle of a save
                self.session.record().save(self.path)
                self.saved = True
        if not self.saved:
            self.say(f"The game could not be saved to {self.path}. Here is its record:", "red")
            self.offer(self.session.record().to_json())
        elif self.position.phase == "over" or self.session.cut:
            self.offer(f"Review the game with: azul review {_for_the_shell(self.path)}")
        else:
            self.offer(f"Go on with: azul play --resume {_for_the_shell(self.path)}")

    def say(self, words: str, style: str = "") -> None:
        self.console.print(printable(words), style=style)

    def offer(self, words: str) -> None:
        """Prints what may be copied, so with no line break put in."""
        self.console.print(printable(words), soft_wrap=True)


def _for_the_shell(word: str) -> str:
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
