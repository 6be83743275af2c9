"""Carries out the runner's commands, and reports what happened."""
