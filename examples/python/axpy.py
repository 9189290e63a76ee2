"""Launches a kernel template on PyTorch's tensors."""

import cukiln
import torch

axpy = cukiln.Program("""
template <class T> __global__ void axpy(T a, const T* x, T* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}""").kernel("axpy")

x = torch.full((4,), 3.0, device="cuda")
y = torch.ones_like(x)
axpy(2.0, x, y, len(x), problem=len(x))  # T is deduced, and it runs on PyTorch's stream
print(y)
