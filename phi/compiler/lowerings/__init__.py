"""The lowerings of the built-in ops, which `ops.yaml` names."""
