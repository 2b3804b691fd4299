# An NVIDIA H100 (SXM, 80 GB) as a PE array: each multiprocessor runs one work-group at a time.
# It is here to hold the model against real silicon: see docs/model.md. check.py replaces the first
# count and the first clock, so the cycles of operations are only in proportion.
version = 1
name = h100
local_memory = 64 KB
launch = 5 us
queueing = 25 %                    # measured: streaming, as more PEs join

[pe multiprocessor]
count = 132
clock = 1.98 GHz
integer = 0.01
integer_multiply = 0.01
integer_divide = 0.2
float = 0.01
float_divide = 0.1
float_function = 0.1
branch = 0.01
private_access = 0.01
local_access = 0.03
global_access = 0.03
atomic = 1
barrier = 0.01

[pe_port]
outstanding_reads = 2048           # typical: two for each work-item
open_bursts = 4

[pe_cache]
size = 140 KB                      # what the measurement's 116 KB of local memory leave of 256 KB
line = 32 B                        # typical: a sector

[shared_cache]
size = 50 MB                       # as the driver reports it
line = 32 B                        # typical, as are the rest
latency = 130 ns
bandwidth = 5500 GB/s
write_cost = 150 %

[atomics]
turn = 0.19 ns                     # measured
line = 128 B                       # typical

[shared_memory]
latency = 250 ns                   # typical, on top of the cache's
burst = 64 B                       # as the driver reports it
bandwidth = 3200 GB/s              # measured: 3.1 TB/s with the launch's time included
scattered_bandwidth = 2070 GB/s    # measured: two thirds of that
page = 1 KB                        # typical of HBM3
