  ! Each holds the C handle, so that it can be passed to C.
  type, bind(c) :: pka_device
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_queue
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_event
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_buffer
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_module
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_launch
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: pka_graph
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! Part of each type that may hold the address of a caller's variable. Unless a type has a pointer, gfortran's
  ! optimiser assumes that passing it as intent(in) leaves that variable unchanged; a c_ptr does not count.
  type, private :: address_mark
    integer, pointer :: unused => null()
  end type

  ! What pka_arg returns.
  type :: pka_argument
    private
    type(pkaArg_t) :: raw
    integer(int64) :: size = 0  ! becomes raw's once it is known to fit
    integer(c_size_t) :: offset = 0  ! into a buffer
    logical :: holds_bytes = .false.
    integer(int64) :: bytes(2) = 0  ! of a complex number, which has no address until the launch
    type(address_mark) :: mark = address_mark()
  end type

  ! The numbers are wide, so that they hold what they are given until a launch checks them.
  type :: pka_launch_config
    ! Bars the structure constructor, which would stand in for any call that fits no function of this name, and would
    ! give a single number to all of x, y and z.
    logical, private :: needs_a_grid_and_a_block_of_integers
    integer(int64) :: grid(3) = 1
    integer(int64) :: block(3) = 1
    integer(int64) :: shared_bytes = 0
    character(:), allocatable :: label
    integer(int64) :: cluster(3) = 0
    integer(int64) :: flags = 0
    integer(int64) :: sub_group_size = 0
  end type

  ! A box's place in a buffer, or at a pointer. A pitch of 0 means that rows or slices are packed.
  type :: pka_region
    type(pka_buffer) :: buffer = pka_buffer()
    integer(c_size_t) :: offset = 0
    integer(c_size_t) :: row_pitch = 0
    integer(c_size_t) :: slice_pitch = 0
    type(c_ptr) :: pointer = c_null_ptr
    type(address_mark), private :: mark = address_mark()
  end type

  type :: pka_spec_constant
    integer(int64) :: id
    type(pka_argument) :: value
  end type

  type :: pka_plugin_info
    logical :: loaded = .false.
    character(:), allocatable :: backend, path, reason
  end type

  type :: pka_param_info
    integer(c_int32_t) :: kind = 0
    integer :: size = 0
    integer(c_int32_t) :: flags = 0
    character(:), allocatable :: name
    character(:), allocatable :: type_name
    integer(c_int32_t) :: element_type = 0
  end type

  ! Where an array's elements lie: in runs without gaps, repeated along rank dimensions. Only a rank of 0 is contiguous.
  type, private :: array_layout
    integer(c_size_t) :: bytes = 0  ! of all elements, or unknown_size
    integer(c_intptr_t) :: first = 0
    integer(c_size_t) :: run_bytes = 0
    integer :: rank = 0
    integer(c_size_t) :: extents(most_ranks) = 0
    integer(c_intptr_t) :: steps(most_ranks) = 0
    type(address_mark) :: mark = address_mark()
  end type

  abstract interface
    subroutine pka_host_function(user_data, status) bind(c)
      import :: c_int32_t, c_ptr
      type(c_ptr), value :: user_data
      integer(c_int32_t), value :: status
    end subroutine

    subroutine pka_release_function(user_data) bind(c)
      import :: c_ptr
      type(c_ptr), value :: user_data
    end subroutine
  end interface
