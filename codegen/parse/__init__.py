"""Reading specs: from YAML to the model, with every mistake reported at its line."""
