/* What work-groups did: their rows of counts, and their launches' footprints. */
#include "tools/recording/reading.h"

#include "abi/counters.h"

void read_columns(struct reader *reader, const json_t *table) {
    const char *names[OPERATION_KIND_COUNT + 1] = {0};
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        names[kind] = operation_kind_name(kind);
    bool is_listed[OPERATION_KIND_COUNT] = {0};
    for (size_t i = 0; i < json_array_size(table); i++) {
        unsigned kind = word_among(reader, text_of(reader, json_array_get(table, i)), names);
        require(reader, !is_listed[kind], "a kind is listed twice");
        is_listed[kind] = true;
        reader->columns[reader->column_count++] = kind;
    }
}

static uint64_t next_count(const struct reader *reader, struct cursor *cursor) {
    return below(reader, next_number(reader, cursor), UINT64_MAX, "count");
}

/* Version 1 has only reads and writes, among which it counts atomics and copies. */
static struct work_row read_row(const struct reader *reader, const char *list) {
    size_t each = reader->recording->version == 1 ? MEASURE_ATOMICS : TRAFFIC_MEASURE_COUNT;
    size_t length = list_length(reader, list, measures_before(MOST_BUFFERS));
    require(reader, length >= reader->column_count && (length - reader->column_count) % each == 0,
            "a row has the wrong length");
    struct work_row row = {.buffer_count = (length - reader->column_count) / each};
    struct cursor counts = {.rest = list};
    for (size_t i = 0; i < reader->column_count; i++)
        row.operations.of[reader->columns[i]] = next_count(reader, &counts);
    row.traffic = arena_array(reader->arena, row.buffer_count, sizeof *row.traffic);
    for (size_t i = 0; i < row.buffer_count; i++) {
        uint64_t measures[TRAFFIC_MEASURE_COUNT] = {0};
        _Static_assert(sizeof measures == sizeof *row.traffic, "they have the same members");
        for (size_t j = 0; j < each; j++)
            measures[j] = next_count(reader, &counts);
        memcpy(&row.traffic[i], measures, sizeof measures);
    }
    return row;
}

void read_rows(struct reader *reader, const json_t *table) {
    reader->row_count = json_array_size(table);
    struct work_row *rows = arena_array(reader->arena, reader->row_count, sizeof *rows);
    for (size_t i = 0; i < reader->row_count; i++)
        rows[i] = read_row(reader, text_of(reader, json_array_get(table, i)));
    reader->rows = rows;
}

static void read_list(const struct reader *reader, const char *list, uint64_t *numbers,
                      size_t count, uint64_t limit) {
    require(reader, list_length(reader, list, count) == count, "a list is too short");
    struct cursor cursor = {.rest = list};
    for (size_t i = 0; i < count; i++)
        numbers[i] = below(reader, next_number(reader, &cursor), limit, "number");
}

static uint64_t share_of(const struct reader *reader, int64_t value) {
    return below(reader, value, FOOTPRINT_WHOLE + 1, "share");
}

static void read_line_use(const struct reader *reader, const char *list, struct line_use *use) {
    read_list(reader, list, (uint64_t *)use, sizeof *use / sizeof(uint64_t), UINT32_MAX);
    for (unsigned i = 0; i < NEIGHBOUR_COUNT; i++)
        share_of(reader, (int64_t)use->fresh[i]);
    share_of(reader, (int64_t)larger_of(use->common, use->hottest));
}

static void read_stream(struct reader *reader, json_t *entry, struct stream *stream) {
    json_int_t buffer, bytes, extent;
    const char *kind;
    json_t *lines;
    unpack(reader, entry, "{s:I, s:s, s:I, s:I, s:o}", "buffer", &buffer, "kind", &kind, "bytes",
           &bytes, "extent", &extent, "lines", &lines);
    stream->buffer = below(reader, buffer, MOST_BUFFERS, "buffer");
    stream->kind = word_among(reader, kind, stream_words);
    stream->bytes = below(reader, bytes, UINT32_MAX, "size");
    stream->extent = below(reader, extent, UINT64_MAX, "size");
    require(reader, bytes > 0, "a stream is empty");
    require(reader, json_array_size(lines) == LINE_SIZE_COUNT,
            "a list for each line size is expected");
    for (unsigned size = 0; size < LINE_SIZE_COUNT; size++)
        read_line_use(reader, text_of(reader, json_array_get(lines, size)),
                      &stream->by_line_size[size]);
}

static const struct footprint *read_footprint(struct reader *reader, json_t *entry) {
    json_int_t overlapped, blocking;
    const char *distances;
    json_t *streams;
    unpack(reader, entry, "{s:s, s:I, s:I, s:o}", "distances", &distances, "overlapped",
           &overlapped, "blocking", &blocking, "streams", &streams);
    size_t count = json_array_size(streams);
    require(reader, json_is_array(streams) && count <= MOST_BUFFERS * STREAM_KIND_COUNT,
            "an array of streams is expected");
    struct footprint *footprint = arena_allocate(reader->arena, footprint_size(count));
    read_list(reader, distances, footprint->distances, NEIGHBOUR_COUNT, MOST_GROUPS);
    footprint->overlapped = share_of(reader, overlapped);
    footprint->blocking = share_of(reader, blocking);
    footprint->stream_count = count;
    for (size_t i = 0; i < count; i++)
        read_stream(reader, json_array_get(streams, i), &footprint->streams[i]);
    return footprint;
}

void read_footprints(struct reader *reader, const json_t *table) {
    reader->footprint_count = json_array_size(table);
    const struct footprint **footprints =
        arena_array(reader->arena, reader->footprint_count, sizeof(struct footprint *));
    for (size_t i = 0; i < reader->footprint_count; i++)
        footprints[i] = read_footprint(reader, json_array_get(table, i));
    reader->footprints = footprints;
}
