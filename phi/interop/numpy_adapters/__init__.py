"""NumPy's functions, written in ops. `numpy_functions.py` joins each file's table into one."""
