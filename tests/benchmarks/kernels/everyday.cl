// The kernels of everyday.cu, as an OpenCL programmer would write them. Sub-group functions take the place of shuffles.
#define KERNEL(name) kernel void name(global float* out, global const float* a, global const float* b, int n)
#define WARPS_OF_32 __attribute__((intel_reqd_sub_group_size(32)))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(empty) {}

KERNEL(triad) {
  const int i = get_global_id(0);
  if (i < n) out[i] = a[i] + 3 * b[i];
}

KERNEL(gridStride) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = a[i] + 3 * b[i];
}

KERNEL(quadruples) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float4 v = ((global const float4*)a)[i];
  ((global float4*)out)[i] = v * (v.x + v.y + v.z + v.w);
}

KERNEL(stencil2d) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

KERNEL(stencil3d) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  const int i = (z * n + y) * n + x;
  out[i] = a[i] + 0.1f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n]);
}

KERNEL(treeReduction) {
  local float sums[256];
  const int t = get_local_id(0), i = get_global_id(0);
  sums[t] = i < n ? a[i] : 0;
  SYNC();
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    SYNC();
  }
  if (t == 0) out[get_group_id(0)] = sums[0];
}

WARPS_OF_32 KERNEL(warpReduction) {
  local float sums[8];
  const int i = get_global_id(0);
  const float sum = sub_group_reduce_add(i < n ? a[i] : 0);
  if (get_sub_group_local_id() == 0) sums[get_sub_group_id()] = sum;
  SYNC();
  if (get_local_id(0) != 0) return;
  float total = 0;
  for (int warp = 0; warp < 8; ++warp) total += sums[warp];
  out[get_group_id(0)] = total;
}

KERNEL(scan) {
  local float sums[256];
  const int t = get_local_id(0), i = get_global_id(0);
  sums[t] = a[i];
  SYNC();
  for (int step = 1; step < get_local_size(0); step *= 2) {
    const float before = t >= step ? sums[t - step] : 0;
    SYNC();
    sums[t] += before;
    SYNC();
  }
  out[i] = sums[t];
}

KERNEL(transpose) {
  local float tile[32][33];
  const int x = get_local_id(0), y = get_local_id(1), across = get_group_id(0) * 32, down = get_group_id(1) * 32;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = a[(down + y + j) * n + across + x];
  SYNC();
  for (int j = 0; j < 32; j += 8) out[(across + y + j) * n + down + x] = tile[x][y + j];
}

KERNEL(tiledProduct) {
  local float left[16][16], right[16][16];
  const int x = get_local_id(0), y = get_local_id(1), row = get_global_id(1), column = get_global_id(0);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    SYNC();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    SYNC();
  }
  out[row * n + column] = sum;
}

WARPS_OF_32 KERNEL(warpForEachRow) {
  const int row = get_global_id(1) + get_group_id(0) * get_local_size(1);
  float sum = 0;
  for (int k = get_local_id(0); k < n; k += 32) sum += a[row * n + k] * b[k];
  sum = sub_group_reduce_add(sum);
  if (get_local_id(0) == 0) out[row] = sum;
}

KERNEL(nBody) {
  local float4 tile[256];
  global const float4* bodies = (global const float4*)a;
  const int i = get_global_id(0);
  const float4 self = bodies[i];
  float pullX = 0, pullY = 0, pullZ = 0;
  for (int start = 0; start < n; start += 256) {
    tile[get_local_id(0)] = bodies[start + get_local_id(0)];
    SYNC();
    for (int j = 0; j < 256; ++j) {
      const float x = tile[j].x - self.x, y = tile[j].y - self.y, z = tile[j].z - self.z;
      const float inverse = rsqrt(x * x + y * y + z * z + 0.01f);
      const float strength = tile[j].w * inverse * inverse * inverse;
      pullX += x * strength, pullY += y * strength, pullZ += z * strength;
    }
    SYNC();
  }
  out[i] = pullX * pullX + pullY * pullY + pullZ * pullZ;
}

KERNEL(histogram) {
  local unsigned bins[256];
  const int t = get_local_id(0), block = get_group_id(0);
  bins[t] = 0;
  SYNC();
  for (int i = block * n + t; i < (block + 1) * n; i += get_local_size(0)) atomic_inc(&bins[(int)(a[i] * 256)]);
  SYNC();
  out[block * 256 + t] = bins[t];
}

KERNEL(transcendental) {
  const int i = get_global_id(0);
  if (i < n) out[i] = exp(-a[i]) * sin(10 * b[i]) + log(1 + a[i]) * cos(3 * b[i]) + sqrt(b[i]);
}

KERNEL(halfPairs) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float2 x = vloada_half2(i, (global const half*)a), y = vloada_half2(i, (global const half*)b);
  vstorea_half2(3 * y + x, i, (global half*)out);
}

KERNEL(mandelbrot) {
  const int column = get_global_id(0), row = get_global_id(1);
  const float real = 3.0f * column / n - 2, imaginary = 3.0f * row / n - 1.5f;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  out[row * n + column] = steps;
}
