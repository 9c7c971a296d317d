"""The odds book: one offline HTML file of charts."""
