"""How the referee follows a table that it only sees."""
