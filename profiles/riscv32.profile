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
# One cycle for each instruction. scripts/fit-riscv sets all but `call` from counted instructions.
integer = 0.87
integer_multiply = 0.82
integer_divide = 1.9
float = 0.7
float_divide = 0.75
float_function = 39
double = 1154
double_divide = 489
double_function = 15308
branch = 1
private_access = 1.06
local_access = 1.19
atomic = 3.88
barrier = 15
call = 60
work_item = 8.93
global_access = 0.76
# Energy, typical of 28 nm. The power is that of the clock and of leakage, on top of the operations.
busy_power = 2.5 mW
idle_power = 0.6 mW
integer_energy = 8 pJ
integer_multiply_energy = 12 pJ
integer_divide_energy = 100 pJ
float_energy = 14 pJ
float_divide_energy = 110 pJ
float_function_energy = 450 pJ
double_energy = 10 nJ
double_divide_energy = 4.4 nJ
double_function_energy = 140 nJ
branch_energy = 10 pJ
private_access_energy = 13 pJ
local_access_energy = 13 pJ
atomic_energy = 60 pJ
barrier_energy = 90 pJ
call_energy = 550 pJ
global_access_energy = 13 pJ

[shared_memory]
latency = 100 ns
burst = 32 B
bandwidth = 6.4 GB/s
byte_energy = 60 pJ       # typical of LPDDR4

[atomics]
turn = 25 ns
