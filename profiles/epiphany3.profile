# Adapteva's Epiphany-III (E16G301) on the Parallella board: 16 cores with no caches.
# "Published" figures are from its datasheet and from measurements in coduin/epiphany-bsp.
# The others are typical of such a core. docs/profiles.md lists every setting.
version = 1
name = epiphany3

address_bits = 32         # published, as are the memories
doubles = no
longs = yes               # in software
images = no
global_memory = 32 MB
largest_allocation = 16 MB
constant_memory = 8 KB
pe_memory = 32 KB         # one budget for local and private memory; on the chip, code needs some too
local_memory = 32 KB
work_group_size = 256
launch = 20 us

[pe core]
count = 16                # published
clock = 600 MHz           # published
integer = 1
integer_multiply = 4
integer_divide = 60       # there is no divider
float = 1
float_divide = 40
float_function = 100
double = 80
double_divide = 600
double_function = 3000
branch = 3
private_access = 1
local_access = 1
atomic = 540
barrier = 4
call = 60
# Energy, typical of 65 nm. Only the whole is published: under 2 W. All PEs on floats take 1.44 W.
busy_power = 45 mW
idle_power = 15 mW
integer_energy = 45 pJ
integer_multiply_energy = 70 pJ
integer_divide_energy = 2.7 nJ
float_energy = 75 pJ
float_divide_energy = 2.4 nJ
float_function_energy = 6 nJ
double_energy = 3.8 nJ
double_divide_energy = 28 nJ
double_function_energy = 140 nJ
branch_energy = 60 pJ
private_access_energy = 60 pJ
local_access_energy = 60 pJ
atomic_energy = 300 pJ
barrier_energy = 240 pJ
call_energy = 2.8 nJ
global_access_energy = 60 pJ

[pe_port]
open_bursts = 0           # each load and store crosses the link alone
write_bandwidth = 150 MB/s    # published: direct stores by one PE

# Published: lines through the cycles of copies of up to 2 KB by one PE, in epiphany-bsp's benchmarks.
# Its documentation quotes rates for 8 KB that are nearly twice these.
[pe_dma]
setup = 550 ns
bandwidth = 94 MB/s
write_bandwidth = 253 MB/s

[atomics]
turn = 900 ns

[shared_memory]
latency = 900 ns          # published: 535 to 546 cycles for each direct load
burst = 8 B               # published: the same for 4 bytes and for 8
bandwidth = 175 MB/s      # published: the one link, for all PEs together
byte_energy = 400 pJ      # typical of the link and DDR3 together
