"""Camera, buttons, strip and buzzer, each real and mocked, and the simulated table."""
