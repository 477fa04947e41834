"""Matches between two engines: paired deals, a score with its interval, and a test that stops early."""
