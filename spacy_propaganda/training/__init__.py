"""The steps of the training workflow."""
