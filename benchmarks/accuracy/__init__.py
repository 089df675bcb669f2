"""Accuracy from few labels: `auto` beside its peers, on the same draws."""
