! Solves a linear system on a square grid by conjugate gradients, and checks the solution.
!
! An iteration is eight small launches and the read of one number. The queue is batched, and nothing else in the program
! knows of that. cg_cuda.cu is the same program on plain CUDA.
!
! usage: conjugate_gradient [SIDE]
program conjugate_gradient
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use pka
  use cg_stubs
  implicit none

  interface
    integer(c_int32_t) function load_kernels(module, device) bind(c, name="loadKernels")
      import
      type(c_ptr), intent(out) :: module
      type(c_ptr), value :: device
    end function
  end interface

  integer, parameter :: threads = 256, most_iterations = 5000, solves = 5
  type(pka_device) :: device
  type(pka_queue) :: queue
  type(pka_module) :: kernels
  type(pka_launch_config) :: each, summing, one
  type(pka_buffer) :: diagonal, x, r, z, p, q, rz, next_rz, pq
  real(real64), allocatable :: exact(:), solution(:)
  real(real64) :: seconds, fastest, error
  integer :: side, n, i, iterations

  side = side_from_command_line()
  n = side * side
  exact = [(1 + mod(i, 17) / 17.0_real64, i = 0, n - 1)]
  allocate (solution(n))

  call pka_device_select(device)
  call pka_queue_create(queue, device, PKA_QUEUE_BATCHED)
  if (load_kernels(kernels%handle, device%handle) /= PKA_SUCCESS) error stop pka_get_last_error_message()
  each = pka_launch_config((n + threads - 1) / threads, threads)
  summing = pka_launch_config(min((n + threads - 1) / threads, 1024), threads)
  one = pka_launch_config(1, 1)
  diagonal = vector(n); x = vector(n); r = vector(n); z = vector(n); p = vector(n); q = vector(n)
  rz = vector(1); next_rz = vector(1); pq = vector(1)
  call pka_buffer_write(diagonal, [(4 + mod(i, 5) / 1000.0_real64, i = 0, n - 1)], queue)

  fastest = huge(fastest)
  do i = 1, solves
    call start()
    call iterate()
    fastest = min(fastest, seconds / iterations)
  end do
  call pka_buffer_read(solution, x, queue)
  error = maxval(abs(solution - exact))
  print '(i0, a, es7.1, a, f0.2, a)', iterations, " iterations, error ", error, ", ", 1e6 * fastest, " us a step"
  if (.not. all(abs(solution - exact) < 1e-6_real64)) error stop "the solution is wrong"

contains

  integer function side_from_command_line() result(side)
    character(32) :: text
    integer :: status
    side = 64
    if (command_argument_count() == 0) return
    call get_command_argument(1, text)
    read (text, *, iostat=status) side
    if (status /= 0 .or. side < 1 .or. side > 16384) error stop "SIDE must be a whole number from 1 to 16384"
  end function

  type(pka_buffer) function vector(length)
    integer, intent(in) :: length
    call pka_buffer_create(vector, device, length * pka_sizeof(error))
    call pka_buffer_fill(vector, 0.0_real64, queue)
  end function

  ! Starts from x = 0, so the residual is the right-hand side, which is made from the exact solution.
  subroutine start()
    call pka_buffer_write(x, exact, queue)
    call launch_multiply(kernels, each, side, diagonal, x, r, queue)
    call pka_buffer_fill(x, 0.0_real64, queue)
    call launch_precondition(kernels, each, n, diagonal, r, p, queue)
    call launch_addDot(kernels, summing, n, r, p, next_rz, queue)
    call launch_nextScalars(kernels, one, next_rz, rz, pq, queue)
  end subroutine

  subroutine iterate()
    real(real64) :: first(1), latest(1)
    integer(int64) :: before, after, rate
    call pka_buffer_read(first, rz, queue)
    call system_clock(before, rate)
    do iterations = 1, most_iterations
      call launch_multiply(kernels, each, side, diagonal, p, q, queue)
      call launch_addDot(kernels, summing, n, p, q, pq, queue)
      call launch_addMultiple(kernels, each, n, 1.0_real64, rz, pq, p, x, queue)
      call launch_addMultiple(kernels, each, n, -1.0_real64, rz, pq, q, r, queue)
      call launch_precondition(kernels, each, n, diagonal, r, z, queue)
      call launch_addDot(kernels, summing, n, r, z, next_rz, queue)
      call launch_nextDirection(kernels, each, n, next_rz, rz, z, p, queue)
      call launch_nextScalars(kernels, one, next_rz, rz, pq, queue)
      call pka_buffer_read(latest, rz, queue)
      if (latest(1) <= 1e-22_real64 * first(1)) exit
    end do
    call system_clock(after)
    seconds = real(after - before, real64) / rate
  end subroutine

end program
