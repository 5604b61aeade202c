"""Correct boards in many styles, made by rewrites that keep the meaning. The mutants' twin."""
