"""The dense factorisations, written once over the few routines of the `Solvers` protocol."""
