"""Textbook circuits, laid out and saved as CircuitVerse saves them."""
