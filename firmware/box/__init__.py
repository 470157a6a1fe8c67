"""The running box: the game's loop, the camera's loop and the devices."""
