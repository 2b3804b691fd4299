# A card with 64 PEs and memory of its own, on four lanes of PCI Express 3.
# PEs can use the host's memory in place, across the link. A DMA engine copies between the two.
# docs/profiles.md lists every setting.
version = 1
name = accelerator

local_memory = 64 KB
work_group_size = 512
launch = 10 us            # a doorbell, and the arguments across the link

[pe core]
count = 64
clock = 800 MHz
integer = 1
integer_multiply = 1
integer_divide = 18
float = 1
float_divide = 14
float_function = 35
double = 2
double_divide = 28
double_function = 70
branch = 2
private_access = 1
local_access = 1
atomic = 60
barrier = 4
call = 60
# Energy, typical of 16 nm. The power is that of the clock and of leakage, on top of the operations.
busy_power = 6 mW
idle_power = 1.5 mW
integer_energy = 8 pJ
integer_multiply_energy = 11 pJ
integer_divide_energy = 90 pJ
float_energy = 12 pJ
float_divide_energy = 100 pJ
float_function_energy = 380 pJ
double_energy = 22 pJ
double_divide_energy = 240 pJ
double_function_energy = 900 pJ
branch_energy = 10 pJ
private_access_energy = 13 pJ
local_access_energy = 13 pJ
atomic_energy = 100 pJ
barrier_energy = 50 pJ
call_energy = 550 pJ
global_access_energy = 13 pJ

# The host's memory, as the card sees it. The DMA engine uses this bandwidth too.
[shared_memory]
latency = 900 ns
burst = 128 B
bandwidth = 3.2 GB/s
byte_energy = 240 pJ      # typical of DDR and the link together

# Buffers live here unless they are used in place.
[array_memory]
size = 1 GB
latency = 100 ns
burst = 64 B
bandwidth = 25.6 GB/s     # 64 bits of LPDDR4-3200
byte_energy = 60 pJ       # typical of LPDDR4

[dma]
setup = 5 us              # of each transfer
bandwidth = 3.2 GB/s
channels = 1              # uploads and downloads take turns; 2 gives each direction its own

[atomics]
turn = 15 ns
