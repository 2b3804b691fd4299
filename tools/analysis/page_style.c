/* How the report's page looks. */
#include "tools/analysis/page.h"

static const char rules[] =
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1d2329; background: #fff;\n"
    "       max-width: 1040px; margin: 24px auto; padding: 0 16px; overflow-wrap: anywhere; }\n"
    "h1 { font-size: 22px; margin: 0 0 6px; }\n"
    "h2 { font-size: 17px; margin: 22px 0 4px; }\n"
    "p { margin: 4px 0; }\n"
    ".aside { color: #59636e; font-size: 13px; }\n"
    ".note { background: #fff6dc; border-left: 4px solid #e0a800; padding: 4px 10px; }\n"
    ".key { display: inline-block; margin-right: 16px; }\n"
    "i { display: inline-block; width: 12px; height: 12px; margin-right: 6px;\n"
    "    background: var(--colour); }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }\n"
    "th, td { text-align: right; padding: 3px 8px; border-bottom: 1px solid #e1e5ea;\n"
    "    white-space: nowrap; }\n"
    "th:first-child, td:first-child { text-align: left; white-space: normal; }\n"
    "svg { display: block; width: 100%; }\n"
    "text { font-size: 13px; fill: #59636e; }\n"
    ".middle { text-anchor: middle; }\n"
    ".end { text-anchor: end; }\n"
    ".grid { stroke: #e1e5ea; }\n"
    "rect { fill: var(--colour); shape-rendering: crispEdges; }\n"
    ".edged { stroke: #fff; }\n"
    ".cell { fill: transparent; }\n"
    "rect:hover, circle:hover { stroke: #1d2329; stroke-width: 1.5; }\n"
    "polyline { fill: none; stroke: var(--colour); stroke-width: 2; }\n"
    "circle { fill: var(--colour); }\n"
    ".chosen { --colour: #1d2329; }\n"
    ".elastic { --colour: #2f9e8f; }\n"
    ".ideal { --colour: #aab2bb; stroke-dasharray: 5 5; }\n";

static const char *const palette[COLOUR_COUNT] = {
    "#3572b8", "#ec8a22", "#3d9c5a", "#cf4a4e", "#8a63bd", "#4cbccb", "#d9bd2b",
    "#e384b8", "#8c5e45", "#a3c957", "#1f3f73", "#f2b59a", "#aab2bb", "#4a535c",
};

void write_style(FILE *file) {
    fprintf(file, "<style>\n%s", rules);
    for (unsigned colour = 0; colour < COLOUR_COUNT; colour++)
        fprintf(file, ".c%u { --colour: %s; }\n", colour, palette[colour]);
    fputs("</style>\n", file);
}
