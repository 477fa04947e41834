"""Gymnasium environments in which one seat learns, and the engine plays the others."""

try:
    import gymnasium

    from azul_search.envs.single import AzulEnv
    from azul_search.envs.vector import AzulVectorEnv
except ModuleNotFoundError as error:
    message = f"{error}. The environments need the extra rl: pip install gymnasium pettingzoo"
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["AzulEnv", "AzulVectorEnv"]

gymnasium.register("Azul-v0", entry_point=f"{__name__}:AzulEnv", vector_entry_point=f"{__name__}:AzulVectorEnv")
