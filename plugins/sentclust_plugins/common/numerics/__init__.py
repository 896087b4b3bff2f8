"""Numerical routines that several clusterers and evaluators share. No method is defined here."""
