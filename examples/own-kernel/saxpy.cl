__kernel void count_up(__global float* x, int n) {
  const int i = get_global_id(0);
  if (i < n) x[i] = i % 100;
}

__kernel void saxpy(__global float* y, __global const float* x, float a, int n) {
  const int i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
}

__kernel void check(__global int* verdict, __global const float* y, float a, float steps, int n) {
  const int i = get_global_id(0);
  if (i < n && !(fabs(y[i] - steps * a * (i % 100)) <= 1e-3f * y[i])) *verdict = 1;
}
