"""Tables that people really collected. Each module turns one installable source into Arrow tables."""
