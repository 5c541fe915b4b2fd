"""A sheet for each student's talk about their lab, and the examiner's keys to those sheets."""
