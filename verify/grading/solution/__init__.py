"""What the student wrote, before any of it is judged."""
