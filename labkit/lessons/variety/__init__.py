"""Lesson 18: novelty search and MAP-Elites."""
