"""Sampling deals and playing on from them, with errors. estimator.py serves hints, rollouts and reviews."""
