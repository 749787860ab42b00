"""Runs one case of pka_scenarios, whose path is in PKA_SCENARIOS, in a process of its own."""

import os
import subprocess

# The innermost launcher first.
LOCAL_RANKS = (
    "LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK", "FLUX_TASK_LOCAL_ID",
    "JSM_NAMESPACE_LOCAL_RANK", "PALS_LOCAL_RANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID",
)  # fmt: skip
WORLD_RANKS = (
    "RANK", "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK", "PMI_ID", "FLUX_TASK_RANK", "JSM_NAMESPACE_RANK",
    "PALS_RANKID", "PMIX_RANK", "ALPS_APP_PE", "SLURM_PROCID",
)  # fmt: skip
BINDING_VARIABLES = ("OMP_", "GOMP_", "KMP_", "HWLOC_")
SETTINGS = ("PKA_LOG", "PKA_TRACE", "PKA_CACHE_LIMIT", "PKA_LAUNCH_BLOCKING")
BACKEND = os.environ["PKA_DEVICE"].split(":")[0]


def command(case):
    return [os.environ["PKA_SCENARIOS"], f"--test-case={case}", "--no-colors"]


def start(case, cwd=None, under=(), stderr=subprocess.PIPE, **variables):
    """`under` is a command that runs the scenario's own, which it gets as further arguments."""
    unwanted = LOCAL_RANKS + WORLD_RANKS + BINDING_VARIABLES + SETTINGS
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    return subprocess.Popen(
        [*under, *command(case)],
        env=inherited | variables,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=stderr,
        errors="replace",
    )


def finish(process, status=None):
    """Requires that the scenario passes, or else that it ends early with the given status."""
    with process:
        try:
            stdout, stderr = process.communicate(timeout=120)
        finally:
            process.kill()
    passed = process.returncode == 0 and " 1 passed" in stdout
    assert passed if status is None else process.returncode == status, (
        f"{process.args} ended with {process.returncode}:\n{stdout}{stderr}"
    )
    return Finished(process.pid, stdout, stderr)


def run(case, status=None, **options):
    return finish(start(case, **options), status)


def shell(script):
    """For `under`. In the script, "$@" is the scenario."""
    return ["bash", "-c", script, "bash"]


class Finished:
    def __init__(self, pid, stdout, stderr):
        self.pid, self.stdout, self.stderr = pid, stdout, stderr

    def values(self, key):
        """What follows the key on each line that starts with it."""
        return [line.split(" ", 1)[1] for line in self.stdout.splitlines() if line.startswith(key + " ")]
