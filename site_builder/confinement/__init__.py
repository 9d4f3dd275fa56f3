"""Where other people's code runs: the page's Python, in a Deno process that has no permissions."""
