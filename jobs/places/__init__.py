"""Where jobs are: the gazetteer, reading a location, and the site's own places."""
