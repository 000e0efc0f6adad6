"""Testing an op from its spec alone."""

from phi.testing.checker import check_op
from phi.testing.report import CheckError, Failure, Report
from phi.testing.suite import op_tests

__all__ = ["CheckError", "Failure", "Report", "check_op", "op_tests"]
