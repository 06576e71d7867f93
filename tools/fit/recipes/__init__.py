"""One module for each directory of stegun-math that has coefficients. Each defines `FORMS`."""
