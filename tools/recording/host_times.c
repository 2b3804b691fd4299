/* When each command really ran, from the timeline. That is only a hint, so what makes no sense in
 * it is passed over. */
#include "tools/recording/reading.h"

void read_host_times(struct reader *reader, const json_t *events) {
    struct recording *recording = reader->recording;
    size_t count = recording->run.command_count;
    struct host_time *times = arena_array(reader->arena, count, sizeof *times);
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i), *details = json_object_get(event, "args");
        const json_t *command = json_object_get(details, "command");
        size_t index = (size_t)json_integer_value(command);
        if (!json_is_integer(command) || index >= count)
            continue;
        double start = json_number_value(json_object_get(event, "ts")) / 1e6;
        /* A merged slice ends with a later command. */
        double end = json_object_get(details, "merged_up_to_command")
                         ? start
                         : start + json_number_value(json_object_get(event, "dur")) / 1e6;
        struct host_time *time = &times[index];
        *time =
            (struct host_time){true, time->is_known && time->start < start ? time->start : start,
                               time->end > end ? time->end : end};
    }
    recording->host_times = times;
}
