// What launch.py tells a small or medium kernel about its batch.

// In elements. `step` leads from one item to the next, and is 0 if one serves them all.
struct Strides {
  index_t step, row, column;
};

struct Items {
  index_t count;
  Strides operands[5];
  index_t blocks;  // for each item, in a medium kernel
};

// A failure sets `flag` and is described in `status`. Either may be null.
INLINE void report_item(index_t item, int failure, int* flag, int* status) {
  if (status) status[item] = failure;
  if (failure && flag) *flag = 1;
}
