"""--preset paper: Codified Decision Trees, as published."""
