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

[shared_memory]
latency = 100 ns          # a PE stalls this long for each burst that it reads
burst = 64 B
bandwidth = 12.8 GB/s     # one 64-bit channel of DDR3-1600, for all PEs together

[atomics]
turn = 20 ns              # the memory controller reads, changes and writes a line
