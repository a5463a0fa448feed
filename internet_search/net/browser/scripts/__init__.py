"""The JavaScript that runs in every page of the browser."""
