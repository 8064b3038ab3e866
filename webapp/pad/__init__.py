"""What the play page’s scripts are told, and what they may send."""
