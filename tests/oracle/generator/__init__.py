"""Generates random valid `.loop` programs. Each is determined by its seed and runtime, and terminates."""

from generator.races import generate_race_program
from generator.statements import generate_general_program

__all__ = ["generate_general_program", "generate_race_program"]
