# Unequal PEs: 16 application cores with an FPU, and 48 small cores that have none.
# docs/profiles.md lists every setting.
version = 1
name = mixed

local_memory = 32 KB
work_group_size = 256
launch = 5 us

# PEs are numbered class by class, and the scheduler hands out the lowest free ones first.
# So these are PEs 0 to 15, and cycles in reports are theirs.
[pe big]
count = 16
clock = 1 GHz
integer = 0.75            # two instructions issue together some of the time
integer_multiply = 1
integer_divide = 12
float = 1
float_divide = 14
float_function = 35
double = 2
double_divide = 28
double_function = 70
branch = 1.5
private_access = 1
local_access = 1
atomic = 50
barrier = 4
call = 50
# Energy, typical of 28 nm. The power is that of the clock and of leakage, on top of the operations.
busy_power = 25 mW
idle_power = 5 mW
integer_energy = 30 pJ
integer_multiply_energy = 38 pJ
integer_divide_energy = 250 pJ
float_energy = 42 pJ
float_divide_energy = 300 pJ
float_function_energy = 1.3 nJ
double_energy = 65 pJ
double_divide_energy = 600 pJ
double_function_energy = 2.8 nJ
branch_energy = 35 pJ
private_access_energy = 40 pJ
local_access_energy = 40 pJ
atomic_energy = 150 pJ
barrier_energy = 150 pJ
call_energy = 1.7 nJ
global_access_energy = 40 pJ

# What a later class leaves out is as in the first.
[pe little]
count = 48
clock = 500 MHz
integer = 1
integer_multiply = 3
integer_divide = 34       # a bit in each cycle
float = 35                # all floating point is in software
float_divide = 150
float_function = 900
double = 70
double_divide = 550
double_function = 2500
branch = 2
atomic = 25
# Typical too.
busy_power = 2 mW
idle_power = 0.4 mW
integer_energy = 6 pJ
integer_multiply_energy = 12 pJ
integer_divide_energy = 150 pJ
float_energy = 230 pJ
float_divide_energy = 950 pJ
float_function_energy = 5.8 nJ
double_energy = 460 pJ
double_divide_energy = 3.5 nJ
double_function_energy = 16 nJ
branch_energy = 8 pJ
private_access_energy = 10 pJ
local_access_energy = 10 pJ
atomic_energy = 60 pJ
barrier_energy = 40 pJ
call_energy = 400 pJ
global_access_energy = 10 pJ

[shared_memory]
latency = 120 ns
burst = 64 B
bandwidth = 12.8 GB/s     # 32 bits of LPDDR4-3200
byte_energy = 60 pJ       # typical of LPDDR4

[atomics]
turn = 20 ns
