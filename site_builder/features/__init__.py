"""The parts of the page. Each adds directives and page data."""
