"""One blueprint for each job that a person does in a browser."""
