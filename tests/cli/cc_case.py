"""What the tests of `pka cc` share."""

import os
import subprocess

from cli_case import CliCase

# Prints what one thread computes from VALUE, which a test defines, and from the float x.
PRINTER = """
#include <cstdio>
__global__ void compute(double* result, float x) { *result = VALUE; }
int main(int, char** arguments) {
  double* result;
  cudaMallocManaged(&result, sizeof *result);
  compute<<<1, 1>>>(result, arguments[1] ? strtof(arguments[1], nullptr) : 0);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%g", *result);
}
"""


class CcCase(CliCase):
    def cc(self, *arguments, status=0, targets="host"):
        return self.pka("cc", "--pka-target", targets, *arguments, status=status)

    def refuses(self, words, *arguments, status=2):
        self.fails(words, "cc", *arguments, status=status)

    def execute(self, *command, **variables):
        result = subprocess.run(
            command, capture_output=True, text=True, cwd=self.folder, env=os.environ | variables, check=False
        )
        self.assertEqual(result.returncode, 0, (result.stdout + result.stderr)[-3000:])
        return result.stdout

    def home(self):
        return self.pka("cc", "--pka-home").stdout.strip()
