"""The owner's phone: apps over the same world, as a mobile web interface."""
