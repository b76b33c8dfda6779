#pragma once

// What the commands call their files in a folder of results. One that is no picture needs a mark in
// own_files.cpp, or the next run will not replace it.
namespace wetout::result_name {

/// The folder inside it in which they are written.
inline constexpr const char* drafts = ".wetout-drafts";

// wetout run and wetout report
inline constexpr const char* summary = "summary.json";
inline constexpr const char* sensors = "sensors.csv";
inline constexpr const char* resolved_case = "case.resolved.toml";
inline constexpr const char* fields = "fill.vtkhdf";
inline constexpr const char* checkpoint = "checkpoint.h5";
inline constexpr const char* trace = "trace.json";
inline constexpr const char* report = "report.html";
inline constexpr const char* arrival = "arrival.png";

// wetout optimize
inline constexpr const char* optimized_case = "optimized.toml";
inline constexpr const char* gate_table = "gate_map.csv";
inline constexpr const char* gate_map = "gate_map.png";

// wetout partition and wetout solve
inline constexpr const char* subdomains = "subdomains.png";
inline constexpr const char* wet_load = "wet_load.png";
inline constexpr const char* residuals = "residuals.png";
inline constexpr const char* errors = "error.png";

// wetout vary
inline constexpr const char* samples = "samples.jsonl";
inline constexpr const char* unfinished_samples = "samples.unfinished.jsonl";
inline constexpr const char* sample_table = "samples.csv";
inline constexpr const char* statistics = "statistics.csv";
inline constexpr const char* dry_table = "dry_spots.csv";
inline constexpr const char* dry_map = "dry_spots.png";
inline constexpr const char* vary_page = "vary.html";
inline constexpr const char* vary_summary = "vary.json";

// wetout compare
inline constexpr const char* machines = "machines.html";

}  // namespace wetout::result_name
