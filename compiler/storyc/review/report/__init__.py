"""One HTML page that shows a cast's rules to their writers."""
