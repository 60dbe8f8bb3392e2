"""Files turned into records, and handed to the app that owns them."""
