"""HTML to the Markdown or text of its main content."""
