#include <array>
#include <cmath>

#include "runner/report/json.hpp"
#include "runner/report/report.hpp"
#include "support/scalar.hpp"

namespace cukiln::runner {
namespace {

// JSON has no such numbers, so they are the strings that a job would use.
Json json_of(const Number& number) {
  if (std::isnan(as_real(number))) return "nan";
  if (std::isinf(as_real(number))) return spelled(number);
  return std::visit([](auto value) { return Json(value); }, number);
}

Json json_of(const Element& element, Scalar dtype) {
  if (!is_complex(dtype)) return json_of(element.real);
  return {{"real", json_of(element.real)}, {"imag", json_of(element.imaginary)}};
}

Json json_of(const KernelReport& kernel) {
  const KernelInfo& info = kernel.info;
  Json json{{"name", info.name},
            {"cache", name_of(info.origin)},
            {"registers", info.registers},
            {"shared_bytes", info.shared_bytes},
            {"local_bytes", info.local_bytes},
            {"spill_bytes", info.spill_bytes},
            {"occupancy", nullptr},
            {"params", Json::array()}};
  if (kernel.occupancy) {
    json["occupancy"] = {{"block", kernel.block},
                         {"blocks_per_multiprocessor", kernel.occupancy->blocks_per_multiprocessor},
                         {"fraction", kernel.occupancy->fraction},
                         {"limited_by", name_of(kernel.occupancy->limited_by)}};
  }
  for (const auto& param : info.params) {
    json["params"].push_back({{"name", param.name}, {"type", param.type}, {"size", param.size}});
  }
  return json;
}

Json json_of(const ArrayReport& array, bool ran) {
  Json json{{"dtype", scalar_name(array.dtype)}, {"shape", array.shape}};
  if (!ran) return json;
  json["compared"] = array.compared;
  if (array.sum) json["sum_shape"] = array.sum->shape;
  json["mismatches"] = array.mismatches;
  json["unwritten"] = array.unwritten;
  json["overrun"] = !array.overruns.empty();
  json["first_mismatches"] = Json::array();
  for (const auto& one : array.first_mismatches) {
    json["first_mismatches"].push_back({{"index", one.index},
                                        {"got", json_of(one.got, array.dtype)},
                                        {"expected", json_of(one.expected, array.dtype)}});
  }
  return json;
}

Json json_of(const Times& times) {
  return {{"median", times.median},
          {"min", times.min},
          {"spread", times.spread},
          {"samples", times.samples}};
}

Json json_of(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const auto& one : findings) {
    Json threads = Json::array();
    for (const auto& [block, thread] : one.threads)
      threads.push_back({{"block", block}, {"thread", thread}});
    list.push_back({{"kind", one.kind},
                    {"kernel", one.kernel},
                    {"file", one.file},
                    {"line", one.line},
                    {"text", one.text},
                    {"buffer", one.buffer.empty() ? Json() : Json(one.buffer)},
                    {"element", one.buffer.empty() ? Json() : Json(one.element)},
                    {"threads", threads},
                    {"count", one.count},
                    {"message", one.message}});
  }
  return list;
}

Json json_of_kernels(const char* status, const Target& target,
                     const std::vector<KernelReport>& kernels) {
  Json json{{"status", status},
            {"arch", target.arch},
            {"arch_assumed", target.assumed},
            {"kernels", Json::array()}};
  for (const auto& kernel : kernels) json["kernels"].push_back(json_of(kernel));
  return json;
}

std::string with_facts(Json json, const Facts& report) {
  for (const auto& fact : report.facts) {
    std::visit([&](const auto& value) { json[fact.key] = value; }, fact.value);
  }
  return one_line(json);
}

}  // namespace

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of_settings(const Assignments& settings) {
  Json json = Json::object();
  for (const auto& [name, text] : settings) {
    const bool is_flat = !text.empty() && text[0] != '[' && text[0] != '{';
    const Json typed = is_flat ? Json::parse(text, nullptr, /*allow_exceptions=*/false) : Json();
    const bool reads_back = typed.is_number_float()
                                ? spelled(typed.get<double>()) == text
                                : (typed.is_number() || typed.is_boolean()) && typed.dump() == text;
    json[name] = reads_back ? typed : Json(text);
  }
  return json;
}

void add_times(Json& json, const Times& times, const Work& work) {
  json["time_ms"] = json_of(times);
  if (work.bytes) json["gb_per_s"] = billions_per_second(*work.bytes, times.median);
  if (work.flops) json["gflop_per_s"] = billions_per_second(*work.flops, times.median);
}

const char* name_of(Origin origin) {
  return std::array{"miss", "memory", "disk", "pack", "remote"}.at(
      static_cast<std::size_t>(origin));
}

const char* name_of(Occupancy::Limit limit) {
  return std::array{"warps", "registers", "shared_memory", "blocks"}.at(
      static_cast<std::size_t>(limit));
}

std::string to_json(const CompileReport& report) {
  Json json = json_of_kernels("ok", report.target, report.kernels);
  json["templates"] = report.templates;
  if (report.set_aside) json["set_aside"] = *report.set_aside;
  return one_line(json);
}

std::string to_json(const RunReport& report) {
  const char* status = !report.device ? "dry-run" : report.failed() ? "failed" : "ok";
  Json json = json_of_kernels(status, report.target, report.kernels);
  json["device"] = report.device ? Json(*report.device) : Json();
  json["buffers"] = Json::object();
  json["globals"] = Json::object();
  for (const auto& array : report.arrays) {
    json[array.is_global ? "globals" : "buffers"][array.name] =
        json_of(array, report.device.has_value());
  }
  if (!report.tuned.empty()) json["tuned"] = json_of_settings(report.tuned);
  if (const auto& timing = report.timing) {
    add_times(json, timing->flushed, timing->work);
    json["warm_time_ms"] = json_of(timing->warm);
    if (timing->work.bytes) json["copy_gb_per_s"] = timing->copy_gb_per_s;
    if (timing->work.bytes)
      json["share_of_copy"] = json["gb_per_s"].get<double>() / timing->copy_gb_per_s;
  }
  if (report.check) {
    json["findings"] = json_of(report.check->findings);
    json["warnings"] = json_of(report.check->warnings);
    json["unchecked"] = report.check->unchecked;
    if (report.device) json["shadow_bytes"] = report.check->shadow_bytes;
  }
  return one_line(json);
}

std::string to_json(const Facts& report) {
  return with_facts({{"status", report.failed ? "failed" : "ok"}}, report);
}

std::string error_json(const std::string& message, const Facts& found) {
  return with_facts({{"status", "error"}, {"error", {{"message", message}}}}, found);
}

}  // namespace cukiln::runner
