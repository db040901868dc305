"""Scores reconstructed tracks and vertices against the truth of a simulation."""
