"""The game as a PettingZoo environment, in which every seat is an agent."""

try:
    from azul_core.envs.turns import env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}. The environments need: pip install gymnasium pettingzoo", name=error.name
    ) from None

__all__ = ["env"]
