"""What a line means in the exercise, and whether it is true there."""
