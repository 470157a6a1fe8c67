"""Work that runs in a process of its own, so that the game's thread never waits for it."""
