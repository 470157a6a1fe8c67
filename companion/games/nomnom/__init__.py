"""'Nom Nom' Fish Wars: its rules as values, and `game.NomNom`, which puts them on the table."""
