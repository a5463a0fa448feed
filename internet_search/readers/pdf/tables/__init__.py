"""Finding tables among the lines of a page. A PDF only says where text and lines are drawn."""
