"""One reader for each format, and the parts of a line that they share."""
