// The reflection I - tau v v^H that zeroes a column below its head, with LAPACK's signs.

#include "scaling.cuh"

struct Reflection {
  scalar head;
  int exponent;
  real scale;    // brings the column to size 1, so that no square that matters leaves the range
  bool is_done;  // the column needs no reflection

  scalar tau;
  scalar shrink;  // from the scaled tail to that of v, whose head is 1
  real diagonal;  // what the head becomes

  // `tail` is the size of the largest element below the head.
  INLINE Reflection(scalar head, int tail)
      : head(head),
        exponent(exponent_of(max(tail, size_of(head)))),
        scale(power_of_two(-exponent)),
        is_done(tail == 0 && im(head) == 0) {}

  // Given the sum of the scaled tail's squares.
  INLINE void finish(real squares) {
    const scalar alpha = head * scale;
    const real beta = -copysign(sqrt(squares + abs2(alpha)), re(alpha));
    tau = is_done ? scalar(0) : (scalar(beta) - alpha) / beta;
    shrink = is_done ? scalar(0) : reciprocal(alpha - scalar(beta));
    diagonal = is_done ? re(head) : beta * power_of_two(exponent);
  }
};
