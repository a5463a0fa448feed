"""Writing a tree out as Markdown or plain text, in as few characters as keep its structure."""
