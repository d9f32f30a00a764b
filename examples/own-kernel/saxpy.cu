__global__ void count_up(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i % 100;
}

__global__ void saxpy(float* y, const float* x, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void check(int* verdict, const float* y, float a, float steps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && !(fabsf(y[i] - steps * a * (i % 100)) <= 1e-3f * y[i])) *verdict = 1;
}
