"""The steps of `vision.teaching`, from a lesson's photos to plates and a trained network."""
