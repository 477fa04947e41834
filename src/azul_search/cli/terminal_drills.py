"""The dialogue of `azul drill`."""

import random
import time
from contextlib import suppress

from azul_core import AzulError, Position
from azul_core.machine.files import printable
from azul_search import Engine, Limits
from azul_search.cli.deck_file import DeckFile
from azul_search.cli.drawing import positions as drawing
from azul_search.cli.drawing.review import print_choices
from azul_search.cli.prompt import ask
from azul_search.review import Attempt, Deck, Drill, add_puzzle, next_drill, try_drill
from azul_search.review.drills import names_at
from azul_search.review.wording import mid_sentence

_HELP = "Type a move, such as 3R4, CBF or 4@2, or: show (give up), skip, moves, position, quit."


class TerminalDrills:
    def __init__(self, file: DeckFile, engine: Engine, limits: Limits | None, seed: int | None) -> None:
        self.file, self.engine, self.limits = file, engine, limits
        self.rng = random.Random(seed)
        self.console = drawing.console()
        self.asked: list[str] = []
        self.skipped: list[str] = []
        self.results: list[bool] = []

    def run(self, count: int) -> None:
        try:
            with suppress(EOFError):
                for number in range(1, count + 1):
                    self.pose(f"Drill {number} of {count}", *self.choose())
        finally:
            counts = self.file.deck.counts(time.time())
            solved = f"Solved {sum(self.results)} of {len(self.results)}. " if self.results else ""
            self.say(f"\n{solved}Your drills: {', '.join(f'{number} {state}' for state, number in counts.items())}.")
            self.console.print(printable(f"They are kept in {self.file.path}"), style="dim", soft_wrap=True)

    def choose(self) -> tuple[Deck, Drill]:
        deck = self.file.deck
        offered = Deck(drills=tuple(each for each in deck.drills if each.position not in self.skipped))
        if drill := next_drill(offered, time.time(), self.asked):
            return deck, drill
        deck = add_puzzle(deck, self.rng.getrandbits(64), self.limits, engine=self.engine)
        return deck, deck.drills[-1]

    def pose(self, heading: str, deck: Deck, drill: Drill) -> None:
        position = Position.from_line(drill.position)
        origin = f"from {drill.origin or 'a game of yours'}" if drill.played else "a puzzle from the engine's games"
        self.say(f"\n{heading}: {origin}{', which you have missed before' * bool(drill.misses)}", "bold")
        self.console.print(drawing.draw_position(position, names_at(drill)))
        if not self.asked:
            self.say(_HELP, "dim")
        self.asked.append(drill.position)
        attempt = self.hear(deck, drill, position)
        if attempt is None:
            self.skipped.append(drill.position)
            return
        self.file.keep(attempt.deck)
        self.results.append(attempt.solved)
        self.say(attempt.text, "green" if attempt.solved else "red")
        if drill.played:
            self.say(f"In the game you played {drill.played}: {mid_sentence(position.describe(drill.played))}.", "dim")
        if attempt.comparison:
            self.console.print(drawing.draw_comparison(attempt.comparison))
        else:
            print_choices(self.console, attempt.judged)

    def hear(self, deck: Deck, drill: Drill, position: Position) -> Attempt | None:
        """None if the drill is skipped."""
        while True:
            try:
                match (line := ask(self.console, "Your move")).lower():
                    case "":
                        pass
                    case "quit" | "q" | "exit":
                        raise EOFError
                    case "skip":
                        return None
                    case "help" | "?" | "hint":
                        self.say(_HELP)
                    case "moves" | "m":
                        self.say(" ".join(map(str, position.legal_moves())))
                    case "position" | "p":
                        self.console.print(drill.position, soft_wrap=True)
                    case word:
                        move = None if word == "show" else line
                        return try_drill(deck, drill.position, move, time.time(), self.limits, engine=self.engine)
            except AzulError as error:
                self.say(error.message, "red")

    def say(self, words: str, style: str = "") -> None:
        self.console.print("\n".join(map(printable, words.split("\n"))), style=style)
