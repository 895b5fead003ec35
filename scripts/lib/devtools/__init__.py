"""What scripts/build, test, tidy and package run, inside the project's environment."""
