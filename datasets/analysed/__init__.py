"""Words that someone has analysed, but not as bracketed trees: by cuts, or in a database."""
