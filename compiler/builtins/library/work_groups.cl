/* Work-group functions.
 *
 * The work-items of a group reach a point in order, or together as lanes. So when the last one gets
 * there, it sees what all have stored, and can work out the answer before the one barrier. It
 * cannot overwrite an answer that others have yet to read, since they all come before it. The order
 * of operations depends on the group's size alone, so floats come out the same at every width. */

size_t get_global_linear_id(void) {
    size_t z = get_global_id(2) - get_global_offset(2), y = get_global_id(1) - get_global_offset(1);
    return (z * get_global_size(1) + y) * get_global_size(0) + get_global_id(0) -
           get_global_offset(0);
}

size_t get_local_linear_id(void) {
    return __place_in_group();
}

void work_group_barrier(uint flags) {
    barrier(flags);
}

void barrier_in_scope(uint flags, int scope) {
    if (scope > memory_scope_work_group)
        atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    barrier(flags);
}

uint get_fence(const volatile space void *p) {
    return __is_local(p) ? CLK_LOCAL_MEM_FENCE : __is_private(p) ? 0 : CLK_GLOBAL_MEM_FENCE;
}

int work_group_any(int holds) {
    local int so_far, answer;
    if (__place_in_group() == 0)
        so_far = 0;
    if (holds)
        so_far = 1;
    if (__place_in_group() == __group_size() - 1)
        answer = so_far;
    barrier(0);
    return answer;
}

int work_group_all(int holds) {
    return !work_group_any(!holds);
}

gentype work_group_broadcast(gentype x, size_t from) {
    local gentype values[MOST_WORK_ITEMS], answer;
    values[__place_in_group()] = x;
    if (__place_in_group() == __group_size() - 1)
        answer = values[from % MOST_WORK_ITEMS];
    barrier(0);
    return answer;
}

gentype broadcast_in_2d(gentype x, size_t column, size_t row) {
    return work_group_broadcast(x, row * get_local_size(0) + column);
}

gentype broadcast_in_3d(gentype x, size_t column, size_t row, size_t layer) {
    return work_group_broadcast(x, column, layer * get_local_size(1) + row);
}

/* Each of the last 32 work-items combines every 32nd value up to its own, which they do as lanes. */
gentype reduce(gentype x) {
    local gentype values[32 + MOST_WORK_ITEMS], columns[32], answer;
    int size = __group_size(), i = __place_in_group(), first = max(size - 32, 0);
    values[32 + i] = x;
    /* Lanes in one row agree on this, so most rows need no test for each lane. */
    int row = get_local_id(2) * get_local_size(1) + get_local_id(1);
    if ((row + 1) * (int)get_local_size(0) > first) {
        if (i >= first) {
            gentype column = __combine(__identity(x, DETAIL), x, DETAIL);
            for (int back = 32; back < size; back += 32) {
                gentype more = __combine(column, values[32 + i - back], DETAIL);
                column = size % 32 == 0 || i >= back ? more : column;
            }
            columns[i - first] = column;
            if (i == size - 1) {
                gentype total = __identity(x, DETAIL);
                for (int j = size; j < 32; j++)
                    columns[j] = total;
                for (int j = 0; j < 32; j += 4) {
                    gentype low = __combine(columns[j], columns[j + 1], DETAIL);
                    gentype high = __combine(columns[j + 2], columns[j + 3], DETAIL);
                    total = __combine(total, __combine(low, high, DETAIL), DETAIL);
                }
                answer = total;
            }
        }
    }
    barrier(0);
    return answer;
}

gentype scan_inclusive(gentype x) {
    return __scan(x, DETAIL, true);
}

gentype scan_exclusive(gentype x) {
    return __scan(x, DETAIL, false);
}

/* Four at a time, so that only one operation in seven waits for the four before. */
gentype __scan(gentype x, int combination, bool is_inclusive) {
    local gentype values[MOST_WORK_ITEMS];
    int size = __group_size();
    values[__place_in_group()] = x;
    if (__place_in_group() == size - 1) {
        gentype before = __identity(x, combination);
        for (int i = 0; i < size; i += 4) {
            gentype a = __combine(__identity(x, combination), values[i], combination);
            gentype b = __combine(a, values[i + 1], combination);
            gentype c = __combine(b, values[i + 2], combination);
            gentype d = __combine(c, values[i + 3], combination);
            a = __combine(before, a, combination);
            b = __combine(before, b, combination);
            c = __combine(before, c, combination);
            d = __combine(before, d, combination);
            values[i] = is_inclusive ? a : before;
            values[i + 1] = is_inclusive ? b : a;
            values[i + 2] = is_inclusive ? c : b;
            values[i + 3] = is_inclusive ? d : c;
            before = d;
        }
    }
    barrier(0);
    return values[__place_in_group()];
}
