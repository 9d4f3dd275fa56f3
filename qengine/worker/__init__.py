"""What the page's workers may ask of the engine."""
