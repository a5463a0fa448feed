"""Reading text that is only a picture, through an installed Tesseract."""
