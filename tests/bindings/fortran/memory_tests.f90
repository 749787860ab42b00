module memory_tests
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use testing
  implicit none
contains

  subroutine test_sections()
    type(pka_buffer) :: buffer
    real(real64) :: cube(6, 5, 4), back(6, 5, 4), flat(18)
    integer(int16) :: deep(2, 1, 2, 1, 2, 1, 2), line(16)
    type :: particle
      integer :: id
      real(real32) :: mass
    end type
    type(particle), target :: particles(3), copies(3)
    real(real32) :: masses(3)
    integer :: i, stat

    cube = reshape([(i, i = 1, 120)], shape(cube))
    call expect(pka_sizeof(cube) == 960 .and. pka_sizeof(cube(1, :, :)) == 160, "pka_sizeof of arrays")
    call expect(pka_sizeof(particles) == 24 .and. pka_sizeof(1_int16) == 2, "pka_sizeof of other types")
    call pka_buffer_create(buffer, device, pka_sizeof(cube))

    call pka_buffer_write(buffer, cube(1:6:2, 5:1:-2, 2:3), queue)
    call pka_buffer_read(flat, buffer, queue)
    call expect(all(flat == reshape(cube(1:6:2, 5:1:-2, 2:3), [18])), "a strided, reversed section is written")
    back = -1
    call pka_buffer_read(back(1:6:2, 5:1:-2, 2:3), buffer, queue)
    call expect(all(back(1:6:2, 5:1:-2, 2:3) == cube(1:6:2, 5:1:-2, 2:3)), "a section is read")
    call expect(count(back == -1) == 120 - 18, "the rest of the array is untouched")

    call write_assumed_shape(cube(2, :, 1:2))
    call pka_buffer_read(flat(:10), buffer, queue)
    call expect(all(flat(:10) == reshape(cube(2, :, 1:2), [10])), "a section behind an assumed shape")

    deep = reshape([(int(i, int16), i = 1, 16)], shape(deep))
    call pka_buffer_write(buffer, deep, queue, offset=6_c_size_t)
    call pka_buffer_read(line(:15), buffer, queue, offset=8_c_size_t)
    call expect(all(line(:15) == [(i, i = 2, 16)]), "rank 7, with offsets")

    particles = [particle(1, 1.5), particle(2, 2.5), particle(3, 3.5)]
    call pka_buffer_write(buffer, particles%mass, queue)
    call pka_buffer_read(masses, buffer, queue)
    call expect(all(masses == particles%mass), "one component of each element")
    call pka_buffer_write(buffer, c_loc(particles), pka_sizeof(particles), queue)
    call pka_buffer_read(c_loc(copies), buffer, pka_sizeof(copies), queue)
    call expect(all(copies%id == [1, 2, 3]), "a derived type")

    call pka_buffer_write(buffer, cube(:, :, 1:0), queue, stat=stat)
    call expect(stat == PKA_SUCCESS, "an empty section")
    call pka_buffer_write(buffer, cube, queue, 1_c_size_t, stat)
    call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, "960")
    call pka_buffer_write(buffer, 1, queue, -4_c_size_t, stat)
    call expect(stat == PKA_ERROR_OUT_OF_RANGE, "a negative offset")
    call pka_buffer_destroy(buffer)
  contains
    subroutine write_assumed_shape(array)
      real(real64), intent(in) :: array(:, :)
      call pka_buffer_write(buffer, array, queue)
    end subroutine
  end subroutine

  subroutine test_types()
    type(pka_buffer) :: buffer
    integer(int8) :: bytes(32)
    integer(int64) :: longs(4)
    complex(real32) :: singles(4)
    complex(real64) :: doubles(2)
    logical :: flags(8)
    logical(c_bool) :: bools(32)

    call pka_buffer_create_on_queue(buffer, 32_c_size_t, queue)
    call pka_buffer_fill(buffer, 3_int8, queue)
    call pka_buffer_fill(buffer, [1_int8, 2_int8], queue, offset=4_c_size_t, bytes=4_c_size_t)
    call pka_buffer_fill(buffer, 9_int8, queue, offset=30_c_size_t)
    call pka_buffer_read(bytes, buffer, queue)
    call expect(all(bytes(4:9) == [3, 1, 2, 1, 2, 3]) .and. all(bytes(30:) == [3, 9, 9]), "fills of a part")
    call pka_buffer_fill(buffer, -2_int64**40, queue)
    call pka_buffer_read(longs, buffer, queue)
    call expect(all(longs == -2_int64**40), "int64")
    call pka_buffer_fill(buffer, (1.0, 2.0), queue)
    call pka_buffer_read(singles, buffer, queue)
    call expect(all(singles == (1.0, 2.0)), "single complex")
    call pka_buffer_fill(buffer, (3.0_real64, 4.0_real64), queue)
    call pka_buffer_read(doubles, buffer, queue)
    call expect(all(doubles == (3, 4)), "double complex")
    call pka_buffer_fill(buffer, [.true., .false.], queue)
    call pka_buffer_read(flags, buffer, queue)
    call expect(all(flags(1::2)) .and. .not. any(flags(2::2)), "logical")
    call pka_buffer_fill(buffer, .true._c_bool, queue)
    call pka_buffer_read(bools, buffer, queue)
    call expect(logical(all(bools)), "c_bool")
    call pka_buffer_destroy(buffer)
  end subroutine

  subroutine test_buffers()
    type(pka_buffer) :: whole, view, pinned, registered, found
    type(pka_device) :: owner
    type(c_ptr) :: address
    integer, pointer :: mapped(:)
    integer, target, save :: mine(1024)
    integer :: values(8), i
    integer(int64) :: attribute
    integer(c_size_t) :: offset

    call pka_buffer_create(whole, device, 32)
    call pka_buffer_write(whole, [(i, i = 1, 8)], queue)
    call pka_buffer_create_view(view, whole, 8_c_size_t, 16_c_size_t)
    call pka_buffer_get_attribute(attribute, view, PKA_BUFFER_BYTES)
    call pka_buffer_get_device(owner, view)
    call expect(attribute == 16 .and. c_associated(owner%handle, device%handle), "a view's size and device")
    call pka_buffer_get_pointer(address, view)
    call pka_buffer_from_pointer(found, offset, device, address)
    call expect(c_associated(found%handle, whole%handle) .and. offset == 8, "from a pointer to its buffer")

    call pka_buffer_create(pinned, device, 32, PKA_BUFFER_PINNED)
    call pka_buffer_copy(pinned, whole, queue)
    call pka_buffer_copy(pinned, view, queue, dst_offset=4_c_size_t, src_offset=8_c_size_t)
    call pka_buffer_copy(pinned, whole, queue, dst_offset=28_c_size_t, bytes=4_c_size_t)
    call pka_queue_synchronize(queue)
    call pka_buffer_get_host_pointer(address, pinned)
    call c_f_pointer(address, mapped, [8])
    call expect(all(mapped == [1, 5, 6, 4, 5, 6, 7, 1]), "copies into pinned memory")

    call pka_buffer_get_pointer(address, view)
    call pka_memory_advise(address, 8_c_size_t, PKA_ADVICE_READ_MOSTLY, queue)
    call pka_memory_fill(address, 8_c_size_t, -1, queue)
    call pka_memory_copy(c_loc(mine), address, 16_c_size_t, queue)
    call pka_queue_synchronize(queue)
    call pka_buffer_register(registered, device, c_loc(mine), pka_sizeof(mine))
    call pka_buffer_read(values(:4), registered, queue)
    call expect(all(values(:4) == [-1, -1, 5, 6]), "raw pointers and registered memory")
    call pka_buffer_destroy(registered)
  end subroutine

  subroutine test_boxes()
    type(pka_buffer) :: buffer
    integer(int32), target :: cube(5, 4, 3), box(2, 3, 2)
    integer(c_size_t), parameter :: extent(3) = [20, 4, 3]
    integer(c_size_t) :: pitch
    type(pka_region) :: inner
    integer :: i

    cube = reshape([(i, i = 1, 60)], shape(cube))
    call pka_buffer_create_pitched(buffer, pitch, device, extent)
    inner = pka_region(buffer, offset=8 + pitch + 4 * pitch, row_pitch=pitch, slice_pitch=4 * pitch)
    call pka_memory_copy_box(pka_region(buffer, row_pitch=pitch), pka_region(pointer=c_loc(cube)), extent, queue)
    call pka_memory_fill_box(inner, [integer(c_size_t) :: 4, 2, 2], -7, queue)
    call pka_memory_copy_box(pka_region(pointer=c_loc(box)), inner, [integer(c_size_t) :: 8, 3, 2], queue, &
                             PKA_TRANSFER_BLOCKING)
    cube(3, 2:3, 2:3) = -7
    call expect(all(box == cube(3:4, 2:4, 2:3)), "a box is filled and copied")
  end subroutine

end module
