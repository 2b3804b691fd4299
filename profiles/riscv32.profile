# 64 RV32IMAFC cores with no operating system: the array that MANYCL_DRIVER=riscv runs.
# docs/profiles.md lists every setting.
version = 1
name = riscv32

address_bits = 32
doubles = yes             # in software
longs = yes
images = no
global_memory = 512 MB
largest_allocation = 128 MB
constant_memory = 64 KB
local_memory = 64 KB
private_memory = 256 KB
work_group_size = 1024
launch = 5 us

[pe hart]
count = 64
clock = 400 MHz
integer = 1
integer_multiply = 1
integer_divide = 1
float = 1
float_divide = 1
float_function = 50
double = 80
double_divide = 200
double_function = 3000
branch = 1
private_access = 1
local_access = 1
atomic = 2
barrier = 10
call = 60

[shared_memory]
latency = 100 ns
burst = 32 B
bandwidth = 6.4 GB/s

[atomics]
turn = 25 ns
