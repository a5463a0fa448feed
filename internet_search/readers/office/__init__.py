"""Reads Word, Excel, PowerPoint, OpenDocument, RTF and EPUB files."""
