"""The shared encoder: a pinned base model, low-rank adapters and windows."""
