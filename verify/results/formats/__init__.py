"""One renderer for each way of printing a report."""
