"""Speed: Ulmus beside each peer, in turns, on the same data and threads."""
