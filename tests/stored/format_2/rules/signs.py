def flip(out_grad): return -out_grad
