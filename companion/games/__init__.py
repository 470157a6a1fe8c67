"""One sub-package for each game. Only `registry` imports them."""
