"""Each benchmark is a ratio to a baseline that is measured in the same run. See docs/performance.md."""
