"""Reading a camera or a video, frame after frame."""
