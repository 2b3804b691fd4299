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

[shared_memory]
latency = 120 ns
burst = 64 B
bandwidth = 12.8 GB/s     # 32 bits of LPDDR4-3200

[atomics]
turn = 20 ns
