"""The simulated box of the demo and the sample, and the scripted people who play at it."""
