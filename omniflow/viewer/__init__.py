"""Looking at data sets: the browser page, contact sheets, videos and the report."""
