"""Page templates, report templates and phrases: data only."""
