"""Answers a question with the best passages of several pages, found by searching or by crawling one site."""
