"""What a careful reader keeps in mind, and so what each step must be judged by."""
