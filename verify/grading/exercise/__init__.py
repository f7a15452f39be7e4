"""What the teacher set."""
