"""The machinery under every op. It knows no op by name."""
