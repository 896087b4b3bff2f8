"""HTML reports: Jinja2 templates over a plain `ReportData` value."""
