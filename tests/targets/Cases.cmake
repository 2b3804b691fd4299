# The kernel cases, less those that are about 64-bit pointers or need 64-bit atomics.
set(case_folder ${PROJECT_SOURCE_DIR}/tests/kernels)
file(GLOB_RECURSE cases_for_32_bits CONFIGURE_DEPENDS RELATIVE ${case_folder} ${case_folder}/*.cl)
list(TRANSFORM cases_for_32_bits REPLACE "\\.cl$" "")
list(REMOVE_ITEM cases_for_32_bits builtins/atomics builtins/ordered-atomics language/target-macros-and-pragmas
     passes/pointers-far-outside)
