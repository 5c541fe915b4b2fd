"""Finding the line at fault: try small changes to a wrong answer, and see if one makes it pass."""
