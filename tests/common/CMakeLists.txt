add_executable(test_cgroup cgroup.c)
target_link_libraries(test_cgroup PRIVATE manycl_common)
add_test(NAME common/cgroup COMMAND test_cgroup)
