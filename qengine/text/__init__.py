"""What the engine says: its wording, its numbers and its errors."""
