"""The stages of a build. Each loads, computes and stores one run."""
