"""Playing games on: the compiled game loop, the estimator on it, rollouts, and a deal's luck."""
