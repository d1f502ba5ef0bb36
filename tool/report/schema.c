#include "tool/report/schema.h"

#define SCHEMA(type, fields) {sizeof(type), fields, COUNT_OF(fields)}

static const Field REMARK_FIELDS[] = {
    {"pass", FIELD_STRING, offsetof(Remark, pass), ESSENTIAL, NULL},
    {"applied", FIELD_APPLIED, 0, USUAL, NULL},
    {"kind", FIELD_REMARK_KIND, offsetof(Remark, kind), ESSENTIAL, NULL},
    {"rule", FIELD_COUNT, offsetof(Remark, rule), USUAL, NULL},
    {"file", FIELD_STRING, offsetof(Remark, at.file), ESSENTIAL, NULL},
    {"line", FIELD_COUNT, offsetof(Remark, at.line), USUAL, NULL},
    {"message", FIELD_STRING, offsetof(Remark, message), ESSENTIAL, NULL},
};
static const Schema REMARK = SCHEMA(Remark, REMARK_FIELDS);

static const Field FORECAST_FIELDS[] = {
    {"class", FIELD_STRING, offsetof(Forecast, class_name), OPTIONAL, NULL},
    {"bound", FIELD_STRING, offsetof(Forecast, bound), OPTIONAL, NULL},
    {"seconds", FIELD_REAL, offsetof(Forecast, seconds), OPTIONAL, NULL},
    {"joules", FIELD_REAL, offsetof(Forecast, joules), OPTIONAL, NULL},
    {"operations", FIELD_REAL, offsetof(Forecast, operations), OPTIONAL, NULL},
    {"bytes", FIELD_REAL, offsetof(Forecast, bytes), OPTIONAL, NULL},
    {"threads", FIELD_COUNT, offsetof(Forecast, threads), OPTIONAL, NULL},
    {"registers", FIELD_COUNT, offsetof(Forecast, registers), OPTIONAL, NULL},
    {"occupancy", FIELD_REAL, offsetof(Forecast, occupancy), OPTIONAL, NULL},
    {"occupancy_limit", FIELD_STRING, offsetof(Forecast, occupancy_limit), OPTIONAL, NULL},
};
static const Schema FORECAST = SCHEMA(Forecast, FORECAST_FIELDS);

static const Field MEASUREMENT_FIELDS[] = {
    {"seconds", FIELD_REAL, offsetof(Measurement, seconds), OPTIONAL, NULL},
    {"joules", FIELD_REAL, offsetof(Measurement, joules), OPTIONAL, NULL},
};
static const Schema MEASUREMENT = SCHEMA(Measurement, MEASUREMENT_FIELDS);

static const Field RUNNER_UP_FIELDS[] = {
    {"recipe", FIELD_STRING, offsetof(RunnerUp, recipe), USUAL, NULL},
    {"reason", FIELD_STRING, offsetof(RunnerUp, reason), USUAL, NULL},
};
static const Schema RUNNER_UP = SCHEMA(RunnerUp, RUNNER_UP_FIELDS);

static const Field TWIN_FIELDS[] = {
    {"name", FIELD_STRING, offsetof(TwinReport, name), ESSENTIAL, NULL},
    {"recipe", FIELD_STRING, offsetof(TwinReport, recipe), USUAL, NULL},
    {"when", FIELD_STRING, offsetof(TwinReport, when), USUAL, NULL},
    {"threads", FIELD_COUNT, offsetof(TwinReport, threads), USUAL, NULL},
    {"registers", FIELD_COUNT, offsetof(TwinReport, registers), USUAL, NULL},
    {"spill_bytes", FIELD_COUNT, offsetof(TwinReport, spill_bytes), USUAL, NULL},
    {"shared_bytes", FIELD_COUNT, offsetof(TwinReport, shared_bytes), USUAL, NULL},
    {"occupancy", FIELD_REAL, offsetof(TwinReport, occupancy), USUAL, NULL},
    {"predicted_gain", FIELD_REAL, offsetof(TwinReport, predicted_gain), USUAL, NULL},
    {"launch", FIELD_STRING, offsetof(TwinReport, launch), OPTIONAL, NULL},
    {"before", FIELD_RECORD, offsetof(TwinReport, before), OPTIONAL, &FORECAST},
    {"after", FIELD_RECORD, offsetof(TwinReport, after), OPTIONAL, &FORECAST},
    {"measured_before", FIELD_RECORD, offsetof(TwinReport, measured_before), OPTIONAL, &MEASUREMENT},
    {"measured_after", FIELD_RECORD, offsetof(TwinReport, measured_after), OPTIONAL, &MEASUREMENT},
    {"runners_up", FIELD_LIST, offsetof(TwinReport, runners_up), OPTIONAL, &RUNNER_UP},
    {"code", FIELD_LINES, offsetof(TwinReport, code), OPTIONAL, NULL},
};
static const Schema TWIN = SCHEMA(TwinReport, TWIN_FIELDS);

static const Field KERNEL_FIELDS[] = {
    {"name", FIELD_STRING, offsetof(KernelReport, name), ESSENTIAL, NULL},
    {"file", FIELD_STRING, offsetof(KernelReport, at.file), ESSENTIAL, NULL},
    {"line", FIELD_COUNT, offsetof(KernelReport, at.line), USUAL, NULL},
    {"status", FIELD_STATUS, 0, USUAL, NULL},
    {"lacks", FIELD_STRING, offsetof(KernelReport, lacks), OPTIONAL, NULL},
    {"twins", FIELD_LIST, offsetof(KernelReport, twins), ESSENTIAL, &TWIN},
    {"remarks", FIELD_LIST, offsetof(KernelReport, remarks), USUAL, &REMARK},
    {"forecast", FIELD_RECORD, offsetof(KernelReport, forecast), OPTIONAL, &FORECAST},
    {"source_line", FIELD_COUNT, offsetof(KernelReport, source_line), OPTIONAL, NULL},
    {"source", FIELD_LINES, offsetof(KernelReport, source), OPTIONAL, NULL},
};
static const Schema KERNEL = SCHEMA(KernelReport, KERNEL_FIELDS);

static const Field PEAKS_FIELDS[] = {
    {"name", FIELD_STRING, offsetof(Peaks, name), OPTIONAL, NULL},
    {"operations_per_second", FIELD_REAL, offsetof(Peaks, operations_per_second), OPTIONAL, NULL},
    {"bytes_per_second", FIELD_REAL, offsetof(Peaks, bytes_per_second), OPTIONAL, NULL},
};
static const Schema PEAKS = SCHEMA(Peaks, PEAKS_FIELDS);

static const Field REPORT_FIELDS[] = {
    {"folder", FIELD_STRING, offsetof(Report, folder), OPTIONAL, NULL},
    {"device", FIELD_RECORD, offsetof(Report, peaks), OPTIONAL, &PEAKS},
    {"kernels", FIELD_LIST, offsetof(Report, kernels), ESSENTIAL, &KERNEL},
    {"remarks", FIELD_LIST, offsetof(Report, remarks), USUAL, &REMARK},
};
const Schema REPORT_SCHEMA = SCHEMA(Report, REPORT_FIELDS);
