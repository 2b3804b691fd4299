# Every setting of version 1, which must stay readable.
version = 1
name = Sample One
local_memory = 48 KB
work_group_size = 128
launch = 2.5 us

[pe fast]
count = 3
clock = 1.2 GHz
integer = 0.5
integer_multiply = 2
integer_divide = 3
float = 4
float_divide = 5
float_function = 6
double = 7
double_divide = 8
double_function = 9
branch = 10
private_access = 11
local_access = 12
atomic = 13
barrier = 14
call = 15

[pe slow]
count = 9
clock = 400 MHz
float = 40

[shared_memory]
latency = 120 ns
burst = 32 B
bandwidth = 1.6 GB/s

[array_memory]
size = 2 MB
latency = 10 ns
burst = 16 B
bandwidth = 20 GB/s

[dma]
setup = 1 us
bandwidth = 800 MB/s
channels = 2
