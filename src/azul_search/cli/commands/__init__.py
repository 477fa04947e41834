"""A module for each command of `azul`, imported only when it is called."""
