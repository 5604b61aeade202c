"""One-line mutants of correct boards, and judges that share nothing with `tetris check`."""
