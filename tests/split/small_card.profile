# An array whose own memory is soon full.
version = 1

[pe core]
count = 4
clock = 100 MHz

[array_memory]
size = 16 KB

[dma]
channels = 1
