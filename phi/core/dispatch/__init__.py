"""From an op and its arguments to a cached plan that runs a kernel."""
