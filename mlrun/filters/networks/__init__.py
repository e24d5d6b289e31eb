"""Finding and running the pretrained networks behind `embed`."""
