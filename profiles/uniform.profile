# A mesh of 64 equal RISC cores, each with a single-precision FPU, on the host's DDR3 memory.
# The timing model uses this profile when it is given none. docs/profiles.md lists every setting.
version = 1
name = uniform

local_memory = 64 KB      # of each PE
work_group_size = 1024    # the most work-items in a work-group
launch = 5 us             # from a kernel's first PE to its first work-group

[pe core]
count = 64
clock = 600 MHz
# Cycles for one operation on one scalar, on an in-order pipeline.
integer = 1
integer_multiply = 2
integer_divide = 20
float = 1
float_divide = 16
float_function = 40       # a polynomial from a maths library
double = 50               # the FPU has no double precision, so these are in software
double_divide = 300
double_function = 1500
branch = 2
private_access = 1
local_access = 1
atomic = 40               # a round trip over the mesh
barrier = 4               # for each work-item: its registers are put away and fetched
call = 60
# Energy, typical of 28 nm. The power is that of the clock and of leakage, on top of the operations.
busy_power = 4 mW
idle_power = 1 mW
integer_energy = 10 pJ
integer_multiply_energy = 14 pJ
integer_divide_energy = 120 pJ
float_energy = 16 pJ
float_divide_energy = 130 pJ
float_function_energy = 500 pJ
double_energy = 550 pJ
double_divide_energy = 3.3 nJ
double_function_energy = 16 nJ
branch_energy = 12 pJ
private_access_energy = 16 pJ
local_access_energy = 16 pJ
atomic_energy = 100 pJ
barrier_energy = 60 pJ
call_energy = 700 pJ
global_access_energy = 16 pJ

[shared_memory]
latency = 100 ns          # a PE stalls this long for each burst that it reads
burst = 64 B
bandwidth = 12.8 GB/s     # one 64-bit channel of DDR3-1600, for all PEs together
byte_energy = 160 pJ      # typical of DDR3

[atomics]
turn = 20 ns              # the memory controller reads, changes and writes a line
