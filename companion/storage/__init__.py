"""How files are read, checked and written. It knows no game."""
