"""One blueprint for each topic. Each module's `routes` takes what that topic needs."""
