"""Writing Python and Markdown from the model. The modules decide what, and the templates where."""
