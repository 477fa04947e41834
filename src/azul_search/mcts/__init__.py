"""Monte Carlo tree search, for any number of players."""

from azul_search.mcts.function import BatchEvaluation, ask
from azul_search.mcts.search import Mcts

__all__ = ["BatchEvaluation", "Mcts", "ask"]
