"""Lesson 17: a perceptron learns to act."""
