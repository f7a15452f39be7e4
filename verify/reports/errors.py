"""The one error that writing a report raises."""


class ReportError(Exception):
    """A report could not be written. The message tells the user what to do."""
