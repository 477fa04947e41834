"""The standard errors of every search, against how games really end under strong play, and how they are shown."""

from azul_search.uncertainty.model import with_errors
from azul_search.uncertainty.shown import shown_margin, shown_win

__all__ = ["shown_margin", "shown_win", "with_errors"]
