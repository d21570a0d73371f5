"""The HTML report: one offline file that uses JavaScript only to search, filter and copy. See `page.render_report`."""
