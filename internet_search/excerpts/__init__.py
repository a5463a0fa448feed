"""The part of a document that one call returns: a window, the best passages, matches or an outline."""
