"""What makes the page run: Python, scripts, styles, fonts and their licences."""
