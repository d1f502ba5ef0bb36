// Draws SVG charts into a page of html.h.
//
//     Chart chart = {.page = &page, .title = "Power", .x = {"time (s)", 0, end}, .y = {"watts", 0, most}};
//     open_chart(&chart);
//     draw_line(&chart, chart_series(&chart, "GPU 0"), samples);
//     close_chart(&chart);
//
// Later marks cover earlier ones. Every string is escaped, and a tooltip may be NULL or have several lines.
#pragma once
#include "passes/support/text.h"
#include "tool/report/axis.h"

typedef struct {
    double x, y;
} ChartPoint;

typedef LIST(ChartPoint) ChartPointList;

typedef struct {
    Text *page;
    const char *title;
    Axis x, y;         // only y may have rows
    int width, height; // in pixels; 0 is the page's width, and a height that suits the y axis

    // The chart's own.
    double left, right, top, bottom;
    StringList legend;
    ChartPointList label_ends; // the left and the right of each
} Chart;

void open_chart(Chart *chart);
void close_chart(Chart *chart);

// The colour for the marks of one name, which the legend lists. PLAIN_SERIES is grey, and not listed.
enum { PLAIN_SERIES = -1 };
int chart_series(Chart *chart, const char *name);

// A point that is not finite leaves a gap. Of the points in one column of pixels only the extremes are kept,
// so a line of any length makes a small page.
void draw_line(Chart *chart, int series, ChartPointList points);

void draw_point(Chart *chart, int series, ChartPoint point, const char *tooltip);

// A stretch of x, in one row of the y axis.
void draw_bar(Chart *chart, int series, int row, double from, double to, const char *tooltip);

// Small text beside a point, unless it would run into an earlier label.
void draw_label(Chart *chart, ChartPoint point, const char *label);
