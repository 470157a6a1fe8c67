"""Hide & Reef. `game.HideAndReef` puts the rest behind the game interface.

The rules: `deck`, `grid`, `rules`, `position`, `actions`, `hooks`, `swaps` and `turns`.
Text forms: `deck_file` and `notation`. For players: `wording`, `offers` and `advice`.
For the table: `pictures`, `scene`, `explaining`, `fouls` and `sightings`.
"""
