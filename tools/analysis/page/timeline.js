/* Draws the page's charts over time, and zooms and pans them together. Times are in picoseconds.
 *
 * Each chart is a canvas. Its data-kind names one of `kinds`, and its data-rows has rows of numbers,
 * with spaces between the rows and commas within them. */

/**
 * @typedef {object} Chart
 * @property {HTMLCanvasElement} canvas
 * @property {CanvasRenderingContext2D} pen
 * @property {Kind} kind
 * @property {number[][]} rows
 * @property {number} height
 * @property {number} pes
 *
 * @typedef {object} Kind
 * @property {(pes: number) => number} height
 * @property {(chart: Chart) => void} draw
 * @property {(chart: Chart, time: number, y: number) => string} describe what is at a place
 *
 * @typedef {{release: number, due: number, end: number}} Miss
 */

/* In CSS pixels. */
const LEFT = 72, RIGHT = 28, LANE = 18, TICK_SPACING = 110, POINTER_SPACING = 10, REACH = 3;
const TALLEST_PE = 22, TALLEST_ARRAY = 320, LOWEST_BAR = 3, FEWEST_FOR_EDGES = 4;
const NARROWEST_VIEW = 1000;
const PREFIXES = ['p', 'n', 'u', 'm', '', 'k', 'M', 'G', 'T'], NO_PREFIX = PREFIXES.indexOf('');

/** @param {string} id */
const element = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(text?: string) => number[][]} */
const parseRows = text => JSON.parse(text ? `[[${text.trim().replace(/ /g, '],[')}]]` : '[]');

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const timeline = element('timeline'), tip = element('tip');
const commands = Array.from(/** @type {HTMLTemplateElement} */ (element('commands')).content.children);
const duration = Number(timeline.dataset.duration);
const view = {start: 0, span: duration, width: 1};
/** @type {Miss | undefined} */
let chosenMiss;

/* Colours, numbers and places */

/** @type {Map<string, string>} */
const colours = new Map();

/**
 * The colour that page.css gives to a class.
 * @param {string} name
 */
function colourOf(name) {
    if (!colours.has(name)) {
        const probe = document.body.appendChild(document.createElement('i'));
        probe.className = name;
        colours.set(name, getComputedStyle(probe).getPropertyValue('--colour'));
        probe.remove();
    }
    return colours.get(name) || '';
}

/**
 * @param {number} amount
 * @param {string} unit
 * @param {number} digits
 */
function withPrefix(amount, unit, digits = 4) {
    const exponent = Number(amount.toExponential(digits - 1).split('e')[1]);
    const power = unit ? Math.floor(exponent / 3) : 0;
    const index = clamp(NO_PREFIX + power, 0, PREFIXES.length - 1);
    const scaled = amount / Math.pow(1000, index - NO_PREFIX);
    return `${Number(scaled.toPrecision(digits))} ${PREFIXES[index]}${unit}`.trim();
}

/** @param {number} time */
const describeSpan = time => withPrefix(time / 1e12, 's');

/**
 * With enough digits to tell it from its neighbours in the view.
 * @param {number} time
 */
const describeMoment = time =>
    withPrefix(time / 1e12, 's', clamp(Math.ceil(Math.log10(time / view.span)) + 3, 3, 15));

/** @param {number} time */
const xOf = time => LEFT + (time - view.start) / view.span * view.width;
/** @param {number} x */
const timeAt = x => view.start + (x - LEFT) / view.width * view.span;

/** @type {(start: number, end: number) => boolean} */
const isInView = (start, end) => end >= view.start && start <= view.start + view.span;

/** @type {(start: number, end: number, time: number) => number} */
const pixelsFrom = (start, end, time) => Math.abs(xOf(clamp(time, start, end)) - xOf(time));

function ticks() {
    const least = view.span / view.width * TICK_SPACING;
    const power = Math.pow(10, Math.floor(Math.log10(least)));
    const step = power * ([1, 2, 5].find(factor => factor * power >= least) || 10);
    const first = Math.ceil(view.start / step), last = Math.floor((view.start + view.span) / step);
    return Array.from({length: last - first + 1}, (_, i) => (first + i) * step);
}

/**
 * However short the time, it gets a pixel.
 * @param {Chart} chart
 * @param {number} start
 * @param {number} end
 * @param {number} top
 * @param {number} height
 */
function fillTime(chart, start, end, top = 0, height = chart.height) {
    if (!isInView(start, end))
        return;
    const left = Math.max(xOf(start), LEFT), right = Math.min(xOf(end), LEFT + view.width);
    chart.pen.fillRect(Math.round(left), top, Math.max(Math.round(right) - Math.round(left), 1), height);
}

/** @type {(chart: Chart, text: string, y: number) => void} */
function labelRow({pen, height}, text, y) {
    pen.fillStyle = colourOf('aside');
    pen.textAlign = 'right';
    pen.fillText(text, LEFT - 6, clamp(y, 6, height - 6), LEFT - 6);
}

/**
 * The row that is nearest, if any is within reach.
 * @param {number[][]} rows
 * @param {(row: number[]) => number} distanceOf in pixels
 */
function nearest(rows, distanceOf) {
    let best, least = REACH;
    for (const row of rows) {
        const distance = distanceOf(row);
        if (distance <= least)
            [best, least] = [row, distance];
    }
    return best;
}

/* The kinds of chart */

/** @type {Kind} */
const axis = {
    height: () => LANE,
    draw(chart) {
        labelRow(chart, 'time', LANE / 2);
        chart.pen.textAlign = 'center';
        for (const time of ticks()) {
            const label = describeMoment(time), width = chart.pen.measureText(label).width;
            const x = Math.min(xOf(time), LEFT + view.width + RIGHT - width / 2);
            chart.pen.fillText(label, Math.max(x, LEFT + width / 2), LANE / 2);
        }
    },
    describe: () => '',
};

/**
 * A row is the time of a release.
 * @type {Kind}
 */
const releases = {
    height: () => 12,
    draw(chart) {
        chart.pen.fillStyle = colourOf(chart.canvas.className);
        for (const [time] of chart.rows)
            fillTime(chart, time, time);
        drawPointers(chart, chart.rows.map(([time]) => time), view.width / POINTER_SPACING);
    },
    describe({rows}, time) {
        const row = nearest(rows, ([release]) => pixelsFrom(release, release, time));
        return row ? `release ${rows.indexOf(row) + 1}, at ${describeMoment(row[0])}` : '';
    },
};

/**
 * Unless the view would have more than `most`.
 * @type {(chart: Chart, times: number[], most: number) => void}
 */
function drawPointers({pen}, times, most) {
    const places = new Set(times.filter(time => isInView(time, time)).map(time => Math.round(xOf(time))));
    if (places.size <= most)
        places.forEach(x => pen.fill(new Path2D(`M${x - 4} 0h9l-4.5 7z`)));
}

/**
 * A row is the release and the end of a launch or a chain, which may take data-limit.
 * @type {Kind}
 */
const goal = {
    height: () => LANE,
    draw(chart) {
        chart.pen.fillStyle = colourOf('met');
        for (const [release, end] of chart.rows)
            fillTime(chart, release, end, 7);
        const limit = Number(chart.canvas.dataset.limit), late = missesOf(chart);
        drawPointers(chart, chart.rows.map(([release]) => release + limit), view.width / POINTER_SPACING);
        chart.pen.fillStyle = colourOf('missed');
        for (const {due, end} of late)
            fillTime(chart, due, end, 7);
        drawPointers(chart, late.map(({due}) => due), Infinity);
    },
    describe({canvas, rows}, time) {
        const row = nearest(rows, ([release, end]) => pixelsFrom(release, end, time));
        if (!row)
            return '';
        const latency = row[1] - row[0], spare = Number(canvas.dataset.limit) - latency;
        return `released at ${describeMoment(row[0])}\ntook ${describeSpan(latency)}\n` +
               (spare < 0 ? `missed by ${describeSpan(-spare)}` : `${describeSpan(spare)} to spare`);
    },
};

/** @type {(chart: Chart) => Miss[]} */
function missesOf({canvas, rows}) {
    const limit = Number(canvas.dataset.limit);
    return rows.map(([release, end]) => ({release, due: release + limit, end}))
        .filter(({due, end}) => end > due);
}

/** @type {(chart: Chart, bar: number[]) => void} */
function drawBar(chart, [start, end, first, count, command]) {
    const rowHeight = chart.height / chart.pes, pixel = view.span / view.width;
    const top = Math.min(Math.floor(first * rowHeight), chart.height - LOWEST_BAR);
    const height = Math.max(Math.floor((first + count) * rowHeight) - top, LOWEST_BAR);
    const edge = Math.min((end - start) / pixel, height) >= FEWEST_FOR_EDGES ? 1 : 0;
    chart.pen.fillStyle = colourOf(commands[command].className);
    fillTime(chart, start, end - edge * pixel, top, height - edge);
}

/**
 * Bars that are narrower than a pixel make it pale, and darken it by the time that they take. So
 * a lone one shows, and a crowd of them does not pass for a busy array. The lowest go on top.
 * @param {Chart} chart
 */
function drawBars(chart) {
    const {pen, rows} = chart, pixel = view.span / view.width;
    const bars = rows.filter(([start, end]) => isInView(start, end)).sort((a, b) => b[3] - a[3]);
    bars.filter(([start, end]) => end - start < pixel).forEach(bar => drawBar(chart, bar));
    pen.globalAlpha = 0.5;
    pen.fillStyle = 'white';
    fillTime(chart, 0, duration);
    for (const bar of bars) {
        pen.globalAlpha = Math.min((bar[1] - bar[0]) / pixel, 1);
        drawBar(chart, bar);
    }
    pen.globalAlpha = 1;
}

/** @type {(chart: Chart, time: number, y: number) => string} */
function describeBar({rows, height, pes}, time, y) {
    const rowHeight = height / pes;
    const bar = nearest(rows, ([start, end, first, count]) => pixelsFrom(start, end, time) +
        Math.abs(clamp(y, first * rowHeight, (first + count) * rowHeight) - y));
    if (!bar)
        return '';
    const [start, end, first, count, command] = bar;
    const place = count > 1 ? `PEs ${first} to ${first + count - 1}, ` : pes > 1 ? `PE ${first}, ` : '';
    return `${commands[command].textContent}${place}${describeMoment(start)} to ${describeMoment(end)}`;
}

/**
 * A row is a bar's start, end, first PE, count of PEs and command. A row of data-held is a PE and
 * the colour of the kernel that holds it.
 * @type {Kind}
 */
const pes = {
    height: count => Math.min(count * TALLEST_PE, TALLEST_ARRAY),
    draw(chart) {
        const rowHeight = chart.height / chart.pes;
        const step = Math.pow(2, Math.max(Math.ceil(Math.log2(LANE / rowHeight)), 0));
        for (let pe = 0; pe < chart.pes; pe += step)
            labelRow(chart, `PE ${pe}`, (pe + 0.5) * rowHeight);
        chart.pen.globalAlpha = 0.4;
        for (const [pe, colour] of parseRows(chart.canvas.dataset.held)) {
            chart.pen.fillStyle = colourOf(`c${colour}`);
            fillTime(chart, 0, duration, pe * rowHeight, rowHeight);
        }
        chart.pen.globalAlpha = 1;
        drawBars(chart);
    },
    describe: describeBar,
};

/**
 * Its rows are bars on one PE.
 * @type {Kind}
 */
const transfers = {
    height: () => LANE,
    draw(chart) {
        labelRow(chart, 'transfers', LANE / 2);
        drawBars(chart);
    },
    describe: describeBar,
};

/**
 * The mean and the peak of a series in each column of pixels.
 * @param {number[][]} rows
 */
function columnsOf(rows) {
    const columns = Array.from({length: view.width}, () => ({mean: 0, peak: 0}));
    rows.forEach(([time, mean, peak], i) => {
        const left = Math.max(xOf(time) - LEFT, 0);
        const right = Math.min(i + 1 < rows.length ? xOf(rows[i + 1][0]) - LEFT : Infinity, view.width);
        for (let x = Math.floor(left); x < right && left < right; x++) {
            columns[x].mean += mean * (Math.min(right, x + 1) - Math.max(left, x));
            columns[x].peak = Math.max(columns[x].peak, peak);
        }
    });
    return columns;
}

/**
 * A row is a time, and the mean and the peak from then until the next row's, in data-unit.
 * @type {Kind}
 */
const series = {
    height: () => 56,
    draw(chart) {
        const {pen, height, rows} = chart, unit = chart.canvas.dataset.unit || '';
        const most = rows.reduce((largest, row) => Math.max(largest, row[2]), 0);
        labelRow(chart, withPrefix(most, unit, unit ? 3 : 4), 0);
        labelRow(chart, '0', height);
        pen.fillStyle = colourOf('series');
        columnsOf(rows).forEach(({mean, peak}, x) => {
            pen.globalAlpha = 0.3;
            pen.fillRect(LEFT + x, height, 1, -height * peak / most);
            pen.globalAlpha = 1;
            pen.fillRect(LEFT + x, height, 1, -height * mean / most);
        });
    },
    describe({canvas, rows}, time) {
        const column = columnsOf(rows)[clamp(Math.round(xOf(time)) - LEFT, 0, view.width - 1)];
        const [mean, peak] =
            [column.mean, column.peak].map(value => withPrefix(value, canvas.dataset.unit || ''));
        return `${describeMoment(time)}\n${mean === peak ? mean : `mean ${mean}, peak ${peak}`}`;
    },
};

/** @type {Record<string, Kind>} */
const kinds = {axis, releases, goal, pes, transfers, series};

/* All of them together */

/** @type {Chart[]} */
const charts = Array.from(timeline.querySelectorAll('canvas'), canvas => {
    const kind = kinds[canvas.dataset.kind || ''], count = Number(canvas.dataset.pes || 1);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    const height = kind.height(count);
    canvas.style.height = `${height}px`;
    return {canvas, pen, kind, rows: parseRows(canvas.dataset.rows), height, pes: count};
});
const misses = charts.filter(chart => chart.kind === goal).flatMap(missesOf).sort((a, b) => a.due - b.due);

/** @param {Chart} chart */
function drawChart(chart) {
    const {canvas, pen} = chart;
    canvas.width = (LEFT + view.width + RIGHT) * devicePixelRatio;
    canvas.height = chart.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '12px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    pen.fillStyle = colourOf('grid');
    for (const time of chart.kind === axis ? [] : ticks())
        fillTime(chart, time, time);
    chart.kind.draw(chart);
    if (!chosenMiss || chart.kind === axis)
        return;
    pen.fillStyle = colourOf('chosen');
    fillTime(chart, chosenMiss.release, chosenMiss.release);
    pen.fillStyle = colourOf('missed');
    fillTime(chart, chosenMiss.due, chosenMiss.due);
    pen.globalAlpha = 0.15;
    fillTime(chart, chosenMiss.due, chosenMiss.end);
}

function draw() {
    view.width = Math.max(timeline.clientWidth - LEFT - RIGHT, 1);
    charts.forEach(drawChart);
    element('position').textContent = chosenMiss
        ? `miss ${misses.indexOf(chosenMiss) + 1} of ${misses.length}, ` +
          `late by ${describeSpan(chosenMiss.end - chosenMiss.due)}`
        : `showing ${describeSpan(view.span)}`;
}

let frame = 0;

/** @type {(start: number, span: number) => void} */
function show(start, span) {
    view.span = Math.min(Math.max(span, NARROWEST_VIEW, duration / 1e12), duration);
    view.start = clamp(start, 0, duration - view.span);
    tip.hidden = true;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
}

/**
 * @param {number} factor
 * @param {number} centre the time that stays in its place
 */
function zoom(factor, centre = view.start + view.span / 2) {
    const share = (centre - view.start) / view.span;
    show(view.start, view.span / factor);
    show(centre - share * view.span, view.span);
}

/** @param {number} step */
function goToMiss(step) {
    const from = chosenMiss ? misses.indexOf(chosenMiss) : step > 0 ? -1 : 0;
    chosenMiss = misses[(from + step + misses.length) % misses.length];
    const latency = chosenMiss.end - chosenMiss.release;
    show(chosenMiss.release - latency / 2, 2 * latency);
}

/** @type {Record<string, () => void>} */
const buttons = {
    'zoom-in': () => zoom(2),
    'zoom-out': () => zoom(1 / 2),
    'earlier': () => show(view.start - view.span / 2, view.span),
    'later': () => show(view.start + view.span / 2, view.span),
    'previous-miss': () => goToMiss(-1),
    'next-miss': () => goToMiss(1),
    'reset': () => {
        chosenMiss = undefined;
        show(0, duration);
    },
};

/** @type {(chart: Chart, event: PointerEvent) => void} */
function showTip(chart, {offsetX, offsetY, clientX, clientY}) {
    const isInPlot = offsetX >= LEFT && offsetX <= LEFT + view.width;
    tip.textContent = isInPlot ? chart.kind.describe(chart, timeAt(offsetX), offsetY) : '';
    tip.hidden = !tip.textContent;
    tip.style.left = `${clamp(clientX + 12, 0, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${clientY + (clientY < innerHeight / 2 ? 16 : -16 - tip.offsetHeight)}px`;
}

/** @param {Chart} chart */
function listenTo(chart) {
    const {canvas} = chart;
    let grabbed = 0;
    canvas.onpointerdown = event => {
        canvas.setPointerCapture(event.pointerId);
        grabbed = timeAt(event.offsetX);
    };
    canvas.onpointermove = event => canvas.hasPointerCapture(event.pointerId)
        ? show(view.start + grabbed - timeAt(event.offsetX), view.span)
        : showTip(chart, event);
    canvas.onpointerleave = () => (tip.hidden = true);
    canvas.onwheel = event => {
        /* With nothing left to zoom out of, the wheel scrolls the page. */
        if (event.deltaY > 0 && view.span === duration)
            return;
        event.preventDefault();
        zoom(Math.exp(-event.deltaY / 300), timeAt(event.offsetX));
        show(view.start + event.deltaX / view.width * view.span, view.span);
    };
}

charts.forEach(listenTo);
timeline.querySelectorAll('button').forEach(button => (button.onclick = buttons[button.id]));
addEventListener('resize', draw);
draw();
