"""The API's recommendations."""
