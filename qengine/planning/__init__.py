"""Exact answers, from the world's model. No learner may use them."""
