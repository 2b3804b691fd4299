# The lines that start with #> must be printed: see Variables.cmake.
set breakpoint pending on
set print address off
# A call and the last line of a block must each stop once for each time that they run.
break variables.cl:34
ignore $bpnum 100
break variables.cl:46
ignore $bpnum 100
tbreak variables.cl:16 if work_item.global_id[0] == 5
run
print id
#> $1 = 6
print doubled
#> $2 = 12
print *calls
#> $3 = 0
print work_item
#> $4 = {global_id = {5, 0, 0}, local_id = {1, 0, 0}, group_id = {1, 0, 0}}

tbreak variables.cl:22 if i == 2
continue
print value
#> $5 = 5
print *cells@2
#> $6 = {5, 6}
print work_item.local_id[0]
#> $7 = 1

tbreak variables.cl:41 if id == 5
continue
info locals
#> origin = {tag = 97 'a', at = {0.5, 1.5}, counts = {7, 8}}
#> scale = 2
#> tile = {40, 50, 60, 70}
#> id = 5
#> calls = 1
#> unused = 42
#> table = {1, 1, 2, 3, 5, 8, 13, 21}
#> flag = true
#> v1 = {2, -0.5, 6, 8}
#> frame = {-1, 5, 3}
#> p = {tag = 97 'a', at = {0.5, 1.5}, counts = {7, 12}}
#> cells = {5, 6, 7}
print *scratch@4
#> $8 = {4, 5, 6, 7}
print last.halves
#> $9 = {1, 2}
whatis *first.next
#> type = struct node
whatis p
#> type = Point
whatis v1
#> type = float4

break variables.cl:46
continue
continue
print id
#> $10 = 60
print sum
#> $11 = 90
delete $bpnum

tbreak variables.cl:48
continue
print id
#> $12 = 5
print out[4]
#> $13 = 223
info breakpoints
#> 	breakpoint already hit 8 times
#> 	breakpoint already hit 18 times
delete

# gdb lets go before the end, as it can stumble over threads that vanish at exit.
detach
